package dev.zetaarchiver.internal.spool;

import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.health.Metrics;
import dev.zetaarchiver.internal.health.Warnings;
import dev.zetaarchiver.internal.model.RunKey;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** Keeps the entries and the files of this process's slot in step. */
final class Disk implements AutoCloseable {
  private final Path dir;
  private final Entries entries;
  private final Metrics metrics;
  private final Warnings warnings;
  private @Nullable Slot slot;
  private boolean closed;

  Disk(Path dir, Entries entries, Metrics metrics, Warnings warnings) {
    this.dir = dir;
    this.entries = entries;
    this.metrics = metrics;
    this.warnings = warnings;
  }

  /** Returns our folder. It is claimed on demand, so that a disk that was bad may recover. */
  synchronized Path folder() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    Slot held = slot;
    if (held != null && held.exists()) {
      return held.folder();
    }
    release();
    Slot claimed = Slot.claim(dir);
    try {
      takeFiles(claimed.folder(), claimed.folder());
    } catch (IOException e) {
      claimed.close();
      throw e;
    }
    slot = claimed;
    return claimed.folder();
  }

  /** Takes over the files of processes that are gone. */
  void adopt() throws IOException {
    Path own = folder();
    for (Path other : Slot.all(dir)) {
      try (Slot abandoned = Slot.tryLock(other)) {
        if (abandoned != null) {
          takeFiles(other, own);
        }
      } catch (IOException e) {
        warnings.warn("adopt", "Zeta Archiver cannot take over the spool folder {}: {}", other, e);
      }
    }
  }

  /** Returns the snapshot, or null if it is gone, damaged or unreadable for now. */
  @Nullable EncodedSnapshot load(Entry entry) {
    EncodedSnapshot cached = entry.cached;
    if (cached != null) {
      return cached;
    }
    try {
      return SpoolFiles.read(entry.file, entry.key);
    } catch (FormatException e) {
      setAside(entry);
    } catch (NoSuchFileException e) {
      // A delivered entry leaves the list before its file goes, so this one was taken from us.
      if (entries.remove(entry)) {
        metrics.snapshotLost();
        warnings.warn(
            "vanished", "Zeta Archiver lost run {}: its spool file was deleted.", entry.key);
      }
    } catch (IOException e) {
      warnings.warn("read", "Zeta Archiver cannot read {} and will try again: {}", entry.file, e);
    }
    return null;
  }

  /** Forgets an entry that the backend has. A file that stays is sent again, which does no harm. */
  synchronized void delete(Entry entry) {
    entries.remove(entry);
    try {
      Files.deleteIfExists(entry.file);
    } catch (IOException e) {
      warnings.warn("delete", "Zeta Archiver cannot delete {}: {}", entry.file, e);
    }
  }

  private synchronized void setAside(Entry entry) {
    if (!entries.remove(entry)) {
      return;
    }
    metrics.snapshotLost();
    Path kept = dir.resolve("damaged").resolve(entry.file.getFileName());
    try {
      SpoolFiles.createFolder(dir.resolve("damaged"));
      Files.move(entry.file, kept, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      kept = entry.file;
    }
    warnings.warn(
        "damaged",
        "Zeta Archiver lost run {}: its spool file is damaged or of a newer format. It is kept as {}.",
        entry.key,
        kept);
  }

  private void takeFiles(Path from, Path own) throws IOException {
    boolean moved = false;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(from)) {
      for (Path file : files) {
        RunKey key = SpoolFiles.keyOf(file);
        if (key != null && Files.isRegularFile(file)) {
          take(key, file, SpoolFiles.fileOf(own, key));
          moved |= !from.equals(own);
        } else if (SpoolFiles.isTemporary(file)) {
          Files.deleteIfExists(file);
        }
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e);
    }
    if (moved) {
      SpoolFiles.sync(own);
    }
  }

  private synchronized void take(RunKey key, Path file, Path target) throws IOException {
    if (!entries.contains(key)) {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
      entries.add(
          new Entry(key, target, attributes.size(), attributes.lastModifiedTime().toMillis()));
    }
  }

  private void release() throws IOException {
    Slot held = slot;
    slot = null;
    if (held != null) {
      held.close();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    release();
  }
}
