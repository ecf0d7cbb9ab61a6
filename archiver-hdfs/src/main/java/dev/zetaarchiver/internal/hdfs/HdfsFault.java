package dev.zetaarchiver.internal.hdfs;

import dev.zetaarchiver.store.StoreException.Kind;
import java.io.IOException;

/** A failure already in an operator's words, which lacks only the location. */
final class HdfsFault extends IOException {
  private static final long serialVersionUID = 1L;

  final Kind kind;

  HdfsFault(Kind kind, String causeAndNextStep) {
    super(causeAndNextStep);
    this.kind = kind;
  }
}
