package dev.zetaarchiver.it.plugin;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreException.Kind;
import dev.zetaarchiver.store.StoreKey;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Collection;
import java.util.Iterator;
import java.util.Optional;
import java.util.UUID;

@SuppressWarnings("PatternMatchingInstanceof") // A backend is Java 8.
final class FlatStore implements ArchiveStore {
  private static final int MAX_NAME_BYTES = 255;
  private static final String TEMP = ".flat-tmp-";

  private final String location;
  private final Path root;

  FlatStore(String location, Path root) {
    this.location = location;
    this.root = root;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean create(StoreKey key, byte[] content) throws StoreException {
    return write(key, content, false);
  }

  @Override
  public void replace(StoreKey key, byte[] content) throws StoreException {
    write(key, content, true);
  }

  private boolean write(StoreKey key, byte[] content, boolean replace) throws StoreException {
    Path target = file(key);
    Path temp = root.resolve(TEMP + UUID.randomUUID());
    try {
      createDurably(root);
      try (FileChannel out = FileChannel.open(temp, CREATE_NEW, WRITE)) {
        ByteBuffer rest = ByteBuffer.wrap(content);
        while (rest.hasRemaining()) {
          out.write(rest);
        }
        out.force(true);
      }
      boolean written = true;
      if (replace) {
        Files.move(temp, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        try {
          // A rename would overwrite the winner of a race; a link refuses to.
          Files.createLink(target, temp);
        } catch (FileAlreadyExistsException e) {
          written = false;
        }
      }
      // The loser syncs too, since its caller will rely on the winner's object.
      sync(root);
      return written;
    } catch (IOException e) {
      throw failure("write " + key.path(), e);
    } finally {
      try {
        Files.deleteIfExists(temp);
      } catch (IOException e) {
        // The write's outcome stands, and deleteAbandonedWrites collects the file.
      }
    }
  }

  @Override
  public byte[] read(StoreKey key, int maxBytes) throws StoreException {
    // Size and content come from one descriptor, so a replace cannot come between them.
    try (FileChannel in = FileChannel.open(file(key), READ)) {
      long size = in.size();
      if (size > maxBytes) {
        throw failure(Kind.TOO_LARGE, "read " + key.path(), size + " bytes exceed " + maxBytes);
      }
      byte[] content = new byte[(int) size];
      new DataInputStream(Channels.newInputStream(in)).readFully(content);
      return content;
    } catch (NoSuchFileException e) {
      throw failure(Kind.NOT_FOUND, "read " + key.path(), "no such object");
    } catch (IOException e) {
      throw failure("read " + key.path(), e);
    }
  }

  @Override
  @SuppressWarnings("StreamResourceLeak") // The listing closes it.
  public Listing list(String prefix) throws StoreException {
    String action = "list '" + prefix + "'";
    DirectoryStream<Path> stream;
    try {
      stream = Files.newDirectoryStream(root);
    } catch (NoSuchFileException e) {
      return () -> null;
    } catch (IOException e) {
      throw failure(action, e);
    }
    Iterator<Path> files = stream.iterator();
    return new Listing() {
      @Override
      public StoreKey next() throws StoreException {
        try {
          while (files.hasNext()) {
            Path file = files.next();
            String name = file.getFileName().toString();
            String path = decode(name);
            Optional<StoreKey> key = StoreKey.parse(path);
            // A stranger's file may decode to a key that read would look for under another name.
            if (key.isPresent()
                && path.startsWith(prefix)
                && encode(path).equals(name)
                && !Files.isDirectory(file)) {
              return key.get();
            }
          }
          return null;
        } catch (DirectoryIteratorException e) {
          throw failure(action, e.getCause());
        }
      }

      @Override
      public void close() {
        try {
          stream.close();
        } catch (IOException e) {
          // The folder was only read, so nothing is lost.
        }
      }
    };
  }

  @Override
  public void delete(Collection<StoreKey> keys) throws StoreException {
    boolean changed = false;
    for (StoreKey key : keys) {
      try {
        changed |= Files.deleteIfExists(file(key));
      } catch (IOException e) {
        throw failure("delete " + key.path(), e);
      }
    }
    try {
      if (changed) {
        sync(root);
      }
    } catch (IOException e) {
      throw failure("sync deletions", e);
    }
  }

  @Override
  public int deleteAbandonedWrites(Instant cutoff) throws StoreException {
    int deleted = 0;
    try (DirectoryStream<Path> temps = Files.newDirectoryStream(root, TEMP + "*")) {
      for (Path temp : temps) {
        try {
          if (Files.getLastModifiedTime(temp).toInstant().isBefore(cutoff)) {
            Files.delete(temp);
            deleted++;
          }
        } catch (NoSuchFileException e) {
          // Its writer finished, or another node swept first.
        }
      }
    } catch (NoSuchFileException e) {
      // A root that was never written to has nothing to sweep.
    } catch (IOException | DirectoryIteratorException e) {
      throw failure("delete abandoned writes", e);
    }
    return deleted;
  }

  @Override
  public void close() {}

  private Path file(StoreKey key) throws StoreException {
    String name = encode(key.path());
    int bytes = name.getBytes(StandardCharsets.UTF_8).length;
    if (bytes > MAX_NAME_BYTES) {
      throw failure(
          Kind.UNAVAILABLE,
          "use " + key.path(),
          "its file name takes " + bytes + " bytes, and the limit is " + MAX_NAME_BYTES);
    }
    return root.resolve(name);
  }

  // A slash stays one byte, since %2F would push deep keys past the limit on names.
  private static String encode(String path) {
    return path.replace("%", "%25").replace(",", "%2C").replace('/', ',');
  }

  private static String decode(String name) {
    return name.replace(',', '/').replace("%2C", ",").replace("%25", "%");
  }

  // A new folder survives a crash only once its parent is synced.
  private static void createDurably(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      createDurably(folder.getParent());
      Files.createDirectories(folder);
      sync(folder.getParent());
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    }
  }

  private StoreException failure(String action, Exception cause) {
    // A StoreException is an IOException, and wrapping one would lose its kind.
    if (cause instanceof StoreException) {
      return (StoreException) cause;
    }
    Kind kind = cause instanceof AccessDeniedException ? Kind.AUTH : Kind.UNAVAILABLE;
    return failure(kind, action, cause.toString());
  }

  private StoreException failure(Kind kind, String action, String cause) {
    return new StoreException(kind, location + ": cannot " + action + ": " + cause);
  }
}
