package dev.zetaarchiver.internal.hdfs;

import dev.zetaarchiver.store.StoreKey;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.UUID;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Writes a temporary file and then renames it, since HDFS shows a new file at once, empty. */
final class RenamingWriter {
  private static final String TEMPORARIES = ".tmp";
  private static final String SUFFIX = ".part";
  private static final int FOLDER_ATTEMPTS = 20;

  private RenamingWriter() {}

  /** Returns false if the file exists and {@code mode} does not overwrite. */
  static boolean write(
      DistributedFileSystem fs, HdfsRoot root, StoreKey key, byte[] content, Rename mode)
      throws IOException {
    Path file = root.resolve(key.path());
    Path temporary = root.resolve(TEMPORARIES + "/" + UUID.randomUUID() + SUFFIX);
    // Erasure coding would spread a few kilobytes over many blocks.
    OutputStream opened = fs.createFile(temporary).recursive().replicate().syncBlock().build();
    boolean renamed = false;
    try {
      try (OutputStream out = opened) {
        out.write(content);
      }
      renamed = rename(fs, temporary, file, mode);
      return renamed;
    } finally {
      if (!renamed) {
        discard(fs, temporary);
      }
    }
  }

  // The rename that takes options is atomic and says why it failed; the plain one returns false.
  private static boolean rename(DistributedFileSystem fs, Path temporary, Path file, Rename mode)
      throws IOException {
    for (int attempt = 0; ; attempt++) {
      try {
        // First, since the NameNode logs a warning for each rename into a missing folder.
        fs.mkdirs(file.getParent());
        fs.rename(temporary, file, mode);
        return true;
      } catch (FileAlreadyExistsException e) {
        return false;
      } catch (FileNotFoundException e) {
        // A delete removes the folders that it empties, so one can vanish again before it is used.
        if (attempt == FOLDER_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private static void discard(DistributedFileSystem fs, Path temporary) {
    try {
      fs.delete(temporary, false);
    } catch (IOException e) {
      // The write's own outcome matters more, and a sweep clears the file.
    }
  }

  static int deleteAbandoned(DistributedFileSystem fs, HdfsRoot root, Instant cutoff)
      throws IOException {
    int deleted = 0;
    try {
      RemoteIterator<FileStatus> files = fs.listStatusIterator(root.resolve(TEMPORARIES));
      while (files.hasNext()) {
        FileStatus file = files.next();
        if (file.isFile()
            && file.getPath().getName().endsWith(SUFFIX)
            && file.getModificationTime() < cutoff.toEpochMilli()
            && fs.delete(file.getPath(), false)) {
          deleted++;
        }
      }
    } catch (FileNotFoundException e) {
      // Nothing was ever written.
    }
    return deleted;
  }
}
