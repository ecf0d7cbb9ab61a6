package dev.zetaarchiver.internal.s3;

import dev.zetaarchiver.store.StoreException.Kind;

/** A failure already in an operator's words, on its way through code that allows no checked one. */
final class S3Fault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final Kind kind;

  S3Fault(Kind kind, String causeAndNextStep) {
    super(causeAndNextStep);
    this.kind = kind;
  }

  /** A web server that answers 200 to everything must not pass for a store. */
  static S3Fault notS3() {
    return new S3Fault(
        Kind.UNAVAILABLE,
        "the answer is not one of S3. Check that options.endpoint names the store's API and not"
            + " its console or a proxy's page.");
  }
}
