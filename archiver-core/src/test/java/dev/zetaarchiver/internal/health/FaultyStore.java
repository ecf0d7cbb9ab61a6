package dev.zetaarchiver.internal.health;

import dev.zetaarchiver.internal.local.LocalStoreProvider;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreKey;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The local backend, with a fault before each call. A call reads as "create jobs/…". */
public final class FaultyStore implements ArchiveStore {
  /** Throws or blocks to make a call fail or hang. */
  public interface Fault {
    void before(String call) throws StoreException, InterruptedException;
  }

  public static final Fault NONE = call -> {};

  public final List<String> calls = new CopyOnWriteArrayList<>();
  public volatile Fault fault = NONE;
  private final ArchiveStore store;

  public FaultyStore(Path root) {
    store = new LocalStoreProvider().open(root.toUri(), Map.of());
  }

  /** Fails every call that holds the text. */
  public static Fault failing(StoreException.Kind kind, String text) {
    return call -> {
      if (call.contains(text)) {
        throw new StoreException(kind, "injected, with password=hunter2");
      }
    };
  }

  private void before(String call) throws StoreException {
    calls.add(call);
    try {
      fault.before(call);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException(StoreException.Kind.UNAVAILABLE, "interrupted", e);
    }
  }

  @Override
  public String location() {
    return store.location();
  }

  @Override
  public boolean create(StoreKey key, byte[] content) throws StoreException {
    before("create " + key);
    return store.create(key, content);
  }

  @Override
  public void replace(StoreKey key, byte[] content) throws StoreException {
    before("replace " + key);
    store.replace(key, content);
  }

  @Override
  public byte[] read(StoreKey key, int maxBytes) throws StoreException {
    before("read " + key);
    return store.read(key, maxBytes);
  }

  @Override
  public Listing list(String prefix) throws StoreException {
    before("list " + prefix);
    return store.list(prefix);
  }

  @Override
  public void delete(Collection<StoreKey> keys) throws StoreException {
    before("delete");
    store.delete(keys);
  }

  @Override
  public void close() {
    store.close();
  }
}
