package dev.zetaarchiver.internal.rest;

import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreKey;
import java.util.Collection;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** A real store whose reads can be made to fail or hang. */
final class FaultyStore implements ArchiveStore {
  private final ArchiveStore store;
  final AtomicInteger reads = new AtomicInteger();
  volatile Predicate<String> failing = key -> false;
  volatile CountDownLatch gate = new CountDownLatch(0);

  FaultyStore(ArchiveStore store) {
    this.store = store;
  }

  void goDown() {
    failing = key -> true;
  }

  private void before(String key) throws StoreException {
    reads.incrementAndGet();
    try {
      gate.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (failing.test(key)) {
      throw new StoreException(StoreException.Kind.UNAVAILABLE, "connection refused");
    }
  }

  @Override
  public byte[] read(StoreKey key, int maxBytes) throws StoreException {
    before(key.path());
    return store.read(key, maxBytes);
  }

  @Override
  public Listing list(String prefix) throws StoreException {
    before(prefix);
    return store.list(prefix);
  }

  @Override
  public String location() {
    return store.location();
  }

  @Override
  public boolean create(StoreKey key, byte[] content) {
    throw new AssertionError("The routes wrote " + key);
  }

  @Override
  public void replace(StoreKey key, byte[] content) {
    throw new AssertionError("The routes wrote " + key);
  }

  @Override
  public void delete(Collection<StoreKey> keys) {
    throw new AssertionError("The routes deleted " + keys);
  }

  @Override
  public void close() {
    gate.countDown();
    store.close();
  }
}
