package dev.zetaarchiver.internal.fetch;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the most recently used values within a budget of bytes. A cache library would take longer
 * to load than the first listing takes to read.
 */
public final class BoundedCache<K, V> {
  private final long maxBytes;
  private final Map<K, Weighed<V>> values = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  public BoundedCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  public synchronized @Nullable V get(K key) {
    Weighed<V> found = values.get(key);
    return found == null ? null : found.value;
  }

  /** Keeps the value, unless it alone would take more than half of the budget. */
  public synchronized void put(K key, V value, long heapBytes) {
    remove(key);
    if (heapBytes > maxBytes / 2) {
      return;
    }
    values.put(key, new Weighed<>(value, heapBytes));
    bytes += heapBytes;
    for (Iterator<Weighed<V>> eldest = values.values().iterator(); bytes > maxBytes; ) {
      bytes -= eldest.next().bytes;
      eldest.remove();
    }
  }

  public synchronized void remove(K key) {
    Weighed<V> removed = values.remove(key);
    bytes -= removed == null ? 0 : removed.bytes;
  }

  private static final class Weighed<V> {
    final V value;
    final long bytes;

    Weighed(V value, long bytes) {
      this.value = value;
      this.bytes = bytes;
    }
  }
}
