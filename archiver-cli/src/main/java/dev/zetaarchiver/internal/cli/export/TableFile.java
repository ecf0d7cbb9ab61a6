package dev.zetaarchiver.internal.cli.export;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One table being written, in one format. The stream under it belongs to the folder. */
interface TableFile {
  /** Takes a row from {@link Table#cellsOf}. */
  void write(@Nullable Object[] cells) throws IOException;

  /** Writes what is still buffered, and the file's ending. */
  void finish() throws IOException;
}
