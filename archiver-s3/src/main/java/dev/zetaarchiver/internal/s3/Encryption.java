package dev.zetaarchiver.internal.s3;

import java.util.Locale;

/** The server-side encryption that a write asks for. */
enum Encryption {
  BUCKET_DEFAULT,
  SSE_S3,
  SSE_KMS;

  static Encryption parse(String text) {
    switch (text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "")) {
      case "none":
        return BUCKET_DEFAULT;
      case "sses3":
      case "aes256":
        return SSE_S3;
      case "ssekms":
      case "awskms":
        return SSE_KMS;
      default:
        throw new IllegalArgumentException("Write sse-s3, sse-kms or none.");
    }
  }
}
