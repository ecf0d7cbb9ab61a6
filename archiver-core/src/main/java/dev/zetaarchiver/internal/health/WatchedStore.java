package dev.zetaarchiver.internal.health;

import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreKey;
import java.time.Instant;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicInteger;

/** A store whose every call goes through {@link Calls}. */
final class WatchedStore implements ArchiveStore {
  private final ArchiveStore store;
  private final BackendState state;
  private final Calls calls;

  WatchedStore(ArchiveStore store, BackendState state, Patience patience) {
    this.store = store;
    this.state = state;
    this.calls = new Calls(store.location(), state, patience);
  }

  @Override
  public String location() {
    return store.location();
  }

  @Override
  public boolean create(StoreKey key, byte[] content) throws StoreException {
    AtomicInteger tries = new AtomicInteger();
    boolean created =
        calls.retried(
            Operation.WRITE,
            () -> {
              tries.incrementAndGet();
              return store.create(key, content);
            });
    // A retry finds the object of a first try whose answer was lost.
    if ((created || tries.get() > 1) && key.path().startsWith("jobs/")) {
      state.wroteSnapshot(content.length);
    }
    return created;
  }

  @Override
  public void replace(StoreKey key, byte[] content) throws StoreException {
    calls.retried(
        Operation.WRITE,
        () -> {
          store.replace(key, content);
          return true;
        });
  }

  @Override
  public byte[] read(StoreKey key, int maxBytes) throws StoreException {
    return calls.promptly(
        Operation.READ, () -> calls.retried(Operation.READ, () -> store.read(key, maxBytes)));
  }

  @Override
  public Listing list(String prefix) {
    return new WatchedListing(() -> store.list(prefix), calls);
  }

  @Override
  public void delete(Collection<StoreKey> keys) throws StoreException {
    // With nothing to delete a backend makes no request, and its return would pass for an answer.
    if (!keys.isEmpty()) {
      calls.retried(
          Operation.DELETE,
          () -> {
            store.delete(keys);
            return true;
          });
    }
  }

  // Not watched for the same reason: most backends answer this without a request.
  @Override
  public int deleteAbandonedWrites(Instant cutoff) throws StoreException {
    return store.deleteAbandonedWrites(cutoff);
  }

  @Override
  public void close() {
    calls.close();
    store.close();
  }
}
