package dev.zetaarchiver.internal.spool;

import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.model.RunKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The spool's contents as held in memory. It does no I/O, so nobody waits long for its lock. */
final class Entries {
  private static final long MAX_CACHED_BYTES = 2 << 20;

  private final long maxBytes;
  private final NavigableMap<RunKey, Entry> byKey =
      new TreeMap<>(Comparator.comparingLong(RunKey::jobId).thenComparingLong(RunKey::runId));
  private long bytes;
  private long reservedBytes;
  private long cachedBytes;

  Entries(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Sets room aside for a file about to be written. */
  synchronized boolean reserve(long diskBytes) {
    if (bytes + reservedBytes + diskBytes > maxBytes) {
      return false;
    }
    reservedBytes += diskBytes;
    return true;
  }

  synchronized void release(long diskBytes) {
    reservedBytes -= diskBytes;
  }

  /** Adds an entry, even past the limit: what is on disk is never given up. */
  synchronized void add(Entry entry) {
    if (byKey.putIfAbsent(entry.key, entry) == null) {
      bytes += entry.diskBytes;
    }
  }

  synchronized void add(Entry entry, EncodedSnapshot content) {
    if (!contains(entry.key) && cachedBytes + content.unpackedSize() <= MAX_CACHED_BYTES) {
      entry.cached = content;
      cachedBytes += content.unpackedSize();
    }
    add(entry);
  }

  synchronized void uncache(Entry entry) {
    EncodedSnapshot cached = entry.cached;
    if (cached != null) {
      cachedBytes -= cached.unpackedSize();
      entry.cached = null;
    }
  }

  /** Returns false if the entry had gone already. */
  synchronized boolean remove(Entry entry) {
    if (!byKey.remove(entry.key, entry)) {
      return false;
    }
    uncache(entry);
    bytes -= entry.diskBytes;
    if (byKey.isEmpty()) {
      notifyAll();
    }
    return true;
  }

  synchronized boolean contains(RunKey key) {
    return byKey.containsKey(key);
  }

  /** Returns a job's runs, newest first. */
  synchronized List<Entry> ofJob(long jobId) {
    return new ArrayList<>(
        byKey
            .subMap(RunKey.of(jobId, Long.MIN_VALUE), true, RunKey.of(jobId, Long.MAX_VALUE), true)
            .descendingMap()
            .values());
  }

  synchronized List<Entry> all() {
    return new ArrayList<>(byKey.values());
  }

  synchronized int size() {
    return byKey.size();
  }

  synchronized boolean awaitEmpty(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = nanos;
        !byKey.isEmpty() && left > 0;
        left = nanos - (System.nanoTime() - start)) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return byKey.isEmpty();
  }
}
