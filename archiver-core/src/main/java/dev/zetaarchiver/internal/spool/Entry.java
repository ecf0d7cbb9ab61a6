package dev.zetaarchiver.internal.spool;

import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.model.RunKey;
import dev.zetaarchiver.internal.model.RunSummary;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One snapshot that waits on disk. */
final class Entry {
  private static final int BLOCK_BYTES = 4096;

  final RunKey key;
  final Path file;
  final long diskBytes;
  final long arrivedAt;
  final Backoff backoff = new Backoff();

  /** Null until a file that an earlier process left is first read. */
  volatile @Nullable RunSummary summary;

  /** Saves the first delivery from reading back what was just written. */
  volatile @Nullable EncodedSnapshot cached;

  Entry(RunKey key, Path file, long fileBytes, long arrivedAt) {
    this.key = key;
    this.file = file;
    this.diskBytes = diskBytes(fileBytes);
    this.arrivedAt = arrivedAt;
  }

  /** Counts whole blocks, as the disk does. That also bounds the number of entries in memory. */
  static long diskBytes(long fileBytes) {
    return (fileBytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
  }
}
