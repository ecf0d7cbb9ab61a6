package dev.zetaarchiver.internal.settings;

import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreKey;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs every call with our class loader as the thread's context loader. Hadoop and the AWS SDK look
 * their parts up there, and on an engine's thread they would find the engine's versions.
 */
final class OwnLoaderStore implements ArchiveStore {
  interface Call<T, E extends Exception> {
    T run() throws E;
  }

  private interface Action<E extends Exception> {
    void run() throws E;
  }

  private final ArchiveStore store;

  OwnLoaderStore(ArchiveStore store) {
    this.store = store;
  }

  static <T, E extends Exception> T call(Call<T, E> call) throws E {
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    thread.setContextClassLoader(OwnLoaderStore.class.getClassLoader());
    try {
      return call.run();
    } finally {
      thread.setContextClassLoader(previous);
    }
  }

  private static <E extends Exception> void run(Action<E> action) throws E {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  @Override
  public String location() {
    return call(store::location);
  }

  @Override
  public boolean create(StoreKey key, byte[] content) throws StoreException {
    return call(() -> store.create(key, content));
  }

  @Override
  public void replace(StoreKey key, byte[] content) throws StoreException {
    run(() -> store.replace(key, content));
  }

  @Override
  public byte[] read(StoreKey key, int maxBytes) throws StoreException {
    return call(() -> store.read(key, maxBytes));
  }

  @Override
  public Listing list(String prefix) throws StoreException {
    Listing listing = call(() -> store.list(prefix));
    return new Listing() {
      @Override
      public @Nullable StoreKey next() throws StoreException {
        return call(() -> Optional.ofNullable(listing.next())).orElse(null);
      }

      @Override
      public void close() {
        run(listing::close);
      }
    };
  }

  @Override
  public void delete(Collection<StoreKey> keys) throws StoreException {
    run(() -> store.delete(keys));
  }

  @Override
  public int deleteAbandonedWrites(Instant cutoff) throws StoreException {
    return call(() -> store.deleteAbandonedWrites(cutoff));
  }

  @Override
  public void close() {
    run(store::close);
  }
}
