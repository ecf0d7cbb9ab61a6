package dev.zetaarchiver.internal.cli.export;

import java.util.Locale;

/** What an export writes. */
public enum Format {
  JSONL,
  CSV,
  PARQUET;

  /** Returns the name as it is typed, which is also the files' extension. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
