package dev.zetaarchiver.internal.cli;

/** The arguments ask for something that cannot be done. The message gives the fix. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UsageException(String message) {
    super(message);
  }
}
