package dev.zetaarchiver.internal.spool;

import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.health.Warnings;
import dev.zetaarchiver.internal.model.RunKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** The thread that sends what waits, in batches, until the backend has taken it. */
final class Sender {
  private static final int MAX_BATCH = 512;
  private static final long MAX_BATCH_BYTES = 8 << 20;
  // While nothing gets through, a few entries are enough to find out when that changes.
  private static final int PROBE_BATCH = 4;
  // Every batch costs an index segment, so jobs that end close together share one.
  private static final long GATHER_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int ENOUGH_GATHERED = 64;
  private static final long ADOPT_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final Comparator<Entry> LEAST_TRIED_THEN_OLDEST =
      Comparator.<Entry>comparingInt(entry -> entry.backoff.failures())
          .thenComparingLong(entry -> entry.arrivedAt);

  private final Entries entries;
  private final Disk disk;
  private final Function<List<EncodedSnapshot>, Set<RunKey>> write;
  private final Consumer<RunKey> delivered;
  private final Warnings warnings;
  private final Thread thread = new Thread(this::run, "zeta-archiver-spool");
  private final Backoff outage = new Backoff();
  private final AtomicInteger hurrying = new AtomicInteger();
  private volatile boolean stopped;
  private boolean batchWasFull;
  private long lastSent = System.nanoTime() - GATHER_NANOS;
  private long lastAdopted = System.nanoTime();

  /** {@code write} returns the runs that the backend now has. */
  Sender(
      Entries entries,
      Disk disk,
      Function<List<EncodedSnapshot>, Set<RunKey>> write,
      Consumer<RunKey> delivered,
      Warnings warnings) {
    this.entries = entries;
    this.disk = disk;
    this.write = write;
    this.delivered = delivered;
    this.warnings = warnings;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  /** Waits until nothing is left, and meanwhile neither gathers nor backs off for long. */
  boolean drain(long nanos) throws InterruptedException {
    hurrying.incrementAndGet();
    try {
      wake();
      return entries.awaitEmpty(nanos);
    } finally {
      hurrying.decrementAndGet();
    }
  }

  void stop() throws InterruptedException {
    stopped = true;
    thread.interrupt();
    thread.join(2000);
  }

  private void run() {
    while (!stopped) {
      long pause;
      try {
        adoptIfDue();
        pause = sendIfDue();
      } catch (RuntimeException | Error e) {
        // The thread must outlive a passing shortage of memory, or nothing is sent again.
        warnings.warn("send", "Zeta Archiver could not send its spool and will try again: {}", e);
        pause = GATHER_NANOS;
      }
      // A backend may leave the flag set, and parking would then return at once, for ever.
      if (!Thread.interrupted() && !stopped) {
        LockSupport.parkNanos(Math.min(pause, ADOPT_NANOS));
      }
    }
  }

  private void adoptIfDue() {
    if (System.nanoTime() - lastAdopted >= ADOPT_NANOS) {
      lastAdopted = System.nanoTime();
      try {
        disk.adopt();
      } catch (IOException e) {
        warnings.warn("folder", "Zeta Archiver cannot use its spool folder: {}", e);
      }
    }
  }

  /** Returns how long to pause. */
  private long sendIfDue() {
    long now = System.nanoTime();
    boolean hurry = hurrying.get() > 0;
    long gathering = GATHER_NANOS - (now - lastSent);
    long pause =
        outage.failures() > 0
            ? hurry ? Math.min(gathering, outage.nanosLeft(now)) : outage.nanosLeft(now)
            : hurry || batchWasFull || entries.size() >= ENOUGH_GATHERED ? 0 : gathering;
    if (pause > 0) {
      return pause;
    }
    List<Entry> due = new ArrayList<>();
    pause = ADOPT_NANOS;
    for (Entry entry : entries.all()) {
      long left = Math.min(entry.backoff.nanosLeft(now), hurry ? gathering : Long.MAX_VALUE);
      if (left <= 0) {
        due.add(entry);
      } else {
        pause = Math.min(pause, left);
      }
    }
    if (due.isEmpty()) {
      return pause;
    }
    due.sort(LEAST_TRIED_THEN_OLDEST);
    lastSent = now;
    send(due.subList(0, Math.min(due.size(), outage.failures() > 0 ? PROBE_BATCH : MAX_BATCH)));
    return 0;
  }

  private void send(List<Entry> due) {
    List<Entry> sent = new ArrayList<>();
    List<EncodedSnapshot> batch = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < due.size() && bytes < MAX_BATCH_BYTES; i++) {
      EncodedSnapshot snapshot = disk.load(due.get(i));
      if (snapshot == null) {
        due.get(i).backoff.failed(System.nanoTime());
      } else {
        sent.add(due.get(i));
        batch.add(snapshot);
        bytes += snapshot.unpackedSize();
      }
    }
    batchWasFull = bytes >= MAX_BATCH_BYTES || batch.size() == MAX_BATCH;
    if (batch.isEmpty()) {
      return;
    }
    Set<RunKey> stored = Collections.emptySet();
    try {
      stored = write.apply(batch);
    } finally {
      settle(sent, stored);
    }
  }

  private void settle(List<Entry> sent, Set<RunKey> stored) {
    long now = System.nanoTime();
    if (stored.isEmpty()) {
      outage.failed(now);
    } else {
      outage.succeeded();
    }
    for (Entry entry : sent) {
      if (stored.contains(entry.key)) {
        tell(entry.key);
        disk.delete(entry);
      } else {
        entry.backoff.failed(now);
        entries.uncache(entry);
      }
    }
  }

  private void tell(RunKey key) {
    try {
      delivered.accept(key);
    } catch (RuntimeException e) {
      warnings.warn(
          "delivered", "Zeta Archiver stored run {} but could not release it: {}", key, e);
    }
  }
}
