package dev.zetaarchiver.internal.delivery;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.archive.WriteReport;
import dev.zetaarchiver.internal.cluster.HistoryMaps;
import dev.zetaarchiver.internal.engine.Threads;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.health.Metrics;
import dev.zetaarchiver.internal.health.Warnings;
import dev.zetaarchiver.internal.model.RunKey;
import dev.zetaarchiver.internal.spool.Spool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Sees each snapshot to the backend. It goes by way of the spool, or directly if the spool refuses
 * it. Until it has arrived it also stays in Hazelcast, where any node can read it and a new master
 * finds it.
 */
public final class Courier {
  private static final int MAX_RUNS = 1000;
  private static final long MAX_BYTES = 32L << 20;

  /** Other nodes' cached view of the index may be this old. */
  private static final Duration LINGER = Duration.ofSeconds(3);

  private static final Duration RETRY = Duration.ofSeconds(2);

  private final HistoryMaps maps;
  private final Archive archive;
  private final Metrics metrics;
  private final Warnings warnings;
  private final Spool spool;
  private final ScheduledExecutorService executor =
      Executors.newSingleThreadScheduledExecutor(work -> Threads.daemon("courier", work));

  /** The runs in the ended map that this node answers for, with the bytes that each has there. */
  private final Map<RunKey, Integer> held = new ConcurrentHashMap<>();

  /** What neither the spool nor the backend has taken yet. */
  private final Map<RunKey, EncodedSnapshot> unsent = new ConcurrentHashMap<>();

  private final AtomicBoolean scheduled = new AtomicBoolean();

  public Courier(
      HistoryMaps maps,
      Archive archive,
      Metrics metrics,
      Warnings warnings,
      Function<Consumer<RunKey>, Spool> spool) {
    this.maps = maps;
    this.archive = archive;
    this.metrics = metrics;
    this.warnings = warnings;
    this.spool = spool.apply(key -> delivered(key, held, executor, maps));
  }

  public Spool spool() {
    return spool;
  }

  /** Takes a snapshot without waiting for disk or backend. Taking it twice does no harm. */
  public void send(EncodedSnapshot snapshot) {
    RunKey key = snapshot.key();
    boolean room =
        hasRoom(held.values().stream().mapToInt(Integer::intValue).filter(size -> size > 0));
    byte[] bytes = room || held.getOrDefault(key, 0) > 0 ? snapshot.bytes() : new byte[0];
    held.put(key, bytes.length);
    if (hasRoom(unsent.values().stream().mapToInt(other -> other.bytes().length))) {
      unsent.put(key, snapshot);
      schedule(Duration.ZERO);
    } else {
      held.remove(key);
      if (bytes.length == 0) {
        metrics.snapshotLost();
        warnings.warn(
            "lost",
            "The history of job {} is lost: the spool, the backend and Hazelcast all have no room for it",
            key.jobId());
      }
    }
    maps.putEnded(key, bytes);
  }

  /**
   * Takes on the ended runs for which nobody answers, as after a change of master.
   *
   * @param rebuild makes a snapshot from the engine's record, for a run of which only the key was
   *     kept
   */
  public void takeOnLeftovers(Function<RunKey, Optional<EncodedSnapshot>> rebuild) {
    Set<RunKey> answeredFor = new HashSet<>(held.keySet());
    for (RunKey key : maps.endedRuns()) {
      if (answeredFor.contains(key)
          || held.containsKey(key)
          || !hasRoom(unsent.values().stream().mapToInt(other -> other.bytes().length))) {
        continue;
      }
      Optional<EncodedSnapshot> kept = maps.ended(key);
      Optional<EncodedSnapshot> snapshot = kept.isPresent() ? kept : rebuild.apply(key);
      if (snapshot.isPresent()) {
        send(snapshot.get());
      } else {
        warnings.warn(
            "leftover",
            "Neither Hazelcast nor the engine holds job {} any more; it is archived only if the spool of an earlier master has it",
            key.jobId());
        maps.removeEnded(key);
      }
    }
  }

  /** Returns how many snapshots are on no disk yet. */
  public int unspooled() {
    return unsent.size();
  }

  /** Waits until the backend has everything or the time is up, and returns whether it has. */
  public boolean drain(Duration wait) throws InterruptedException {
    long deadline = System.nanoTime() + wait.toNanos();
    try {
      executor.submit(this::dispatch).get(wait.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
    return spool.drain(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())))
        && unsent.isEmpty();
  }

  public void close() {
    executor.shutdownNow();
    spool.close();
  }

  private static boolean hasRoom(IntStream sizes) {
    IntSummaryStatistics used = sizes.summaryStatistics();
    return used.getCount() < MAX_RUNS && used.getSum() < MAX_BYTES;
  }

  private void schedule(Duration delay) {
    if (delay.isZero() || scheduled.compareAndSet(false, true)) {
      later(
          executor,
          delay,
          () -> {
            if (!delay.isZero()) {
              scheduled.set(false);
            }
            dispatch();
          });
    }
  }

  private void dispatch() {
    try {
      List<EncodedSnapshot> refused = new ArrayList<>();
      for (EncodedSnapshot snapshot : new ArrayList<>(unsent.values())) {
        if (spool.offer(snapshot)) {
          unsent.remove(snapshot.key());
        } else {
          refused.add(snapshot);
        }
      }
      if (!refused.isEmpty()) {
        sendDirectly(refused);
      }
    } catch (RuntimeException | LinkageError e) {
      warnings.warn(
          "dispatch",
          "Zeta Archiver could not send snapshots ({} at {})",
          e.getClass().getName(),
          Threads.origin(e));
    }
    if (!unsent.isEmpty()) {
      schedule(RETRY);
    }
  }

  private void sendDirectly(List<EncodedSnapshot> snapshots) {
    WriteReport report = archive.write(snapshots);
    for (EncodedSnapshot snapshot : snapshots) {
      if (!report.failed().containsKey(snapshot.key())) {
        unsent.remove(snapshot.key());
        delivered(snapshot.key(), held, executor, maps);
      }
    }
  }

  /** If the removal fails, the run is a leftover, and is sent and removed again. */
  private static void delivered(
      RunKey key, Map<RunKey, Integer> held, ScheduledExecutorService executor, HistoryMaps maps) {
    if (held.containsKey(key)) {
      later(
          executor,
          LINGER,
          () -> {
            try {
              maps.removeEnded(key);
            } finally {
              held.remove(key);
            }
          });
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private static void later(ScheduledExecutorService executor, Duration delay, Runnable work) {
    if (!executor.isShutdown()) {
      executor.schedule(work, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }
}
