package dev.zetaarchiver.internal.recording;

import dev.zetaarchiver.internal.capture.EventQueue;
import dev.zetaarchiver.internal.cluster.Membership;
import dev.zetaarchiver.internal.engine.Threads;
import dev.zetaarchiver.internal.health.Warnings;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** The one thread that empties the event queue. If it stalls, only history suffers. */
public final class RecordingThread {
  /** Names a {@link Runnable} to run before each event, by which tests make recording fail. */
  private static final String FAULT_PROPERTY = "zeta-archiver.test.hook-fault";

  /** Plain transitions gather for this long, and then cost one write between them. */
  private static final Duration ROUND = Duration.ofMillis(100);

  private static final Duration ORPHAN_INTERVAL = Duration.ofSeconds(3);
  private static final Duration READER_WAIT = Duration.ofSeconds(1);
  private static final Duration STALL = Duration.ofSeconds(10);
  private static final int MAX_EVENTS_A_ROUND = 10_000;

  private final EventQueue queue;
  private final Recorder recorder;
  private final Membership membership;
  private final Runnable dropped;
  private final Warnings warnings;
  private final Thread thread = Threads.daemon("recorder", this::run);
  private final Object rounds = new Object();

  /** Set while the maps may lack something that the engine has already done. */
  private volatile boolean behind;

  private volatile long settledAt = System.nanoTime();
  private volatile long flushedAt = System.nanoTime();
  private volatile boolean stopping;
  private volatile boolean abandonRunning;

  public RecordingThread(
      EventQueue queue,
      Recorder recorder,
      Membership membership,
      Runnable dropped,
      Warnings warnings) {
    this.queue = queue;
    this.recorder = recorder;
    this.membership = membership;
    this.dropped = dropped;
    this.warnings = warnings;
  }

  public void start() {
    thread.start();
  }

  /** Waits, for a moment at most, until the maps show all that the engine has done so far. */
  public void catchUp() {
    long asked = System.nanoTime();
    // Readers do not each wait for a thread that has stalled.
    if ((queue.isEmpty() && !behind) || stalled()) {
      return;
    }
    synchronized (rounds) {
      long left = READER_WAIT.toNanos();
      while (settledAt - asked < 0 && left > 0) {
        queue.wake();
        try {
          TimeUnit.NANOSECONDS.timedWait(rounds, left);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          return;
        }
        left = asked + READER_WAIT.toNanos() - System.nanoTime();
      }
    }
  }

  public boolean stalled() {
    return System.nanoTime() - flushedAt > STALL.toNanos();
  }

  /**
   * Records what is still queued, and returns whether that was done in time.
   *
   * @param abandonRunning whether the running jobs end with this node
   */
  public boolean stop(boolean abandonRunning, Duration wait) throws InterruptedException {
    this.abandonRunning = abandonRunning;
    stopping = true;
    queue.wake();
    thread.join(Math.max(1, wait.toMillis()));
    return !thread.isAlive();
  }

  private void run() {
    Runnable fault = fault();
    long lookedForOrphans = System.nanoTime() - ORPHAN_INTERVAL.toNanos();
    while (!stopping) {
      long began = System.nanoTime();
      drain(fault);
      if (membership.isActiveMaster() && began - lookedForOrphans > ORPHAN_INTERVAL.toNanos()) {
        lookedForOrphans = began;
        guarded("look for jobs that ended unseen", recorder::endOrphans);
      }
      if (flush()) {
        flushedAt = System.nanoTime();
        if (!recorder.expectsFacts(READER_WAIT)) {
          settle(began);
        }
      }
      if (queue.isEmpty()) {
        queue.rest(ROUND);
      }
    }
    drain(fault);
    flush();
    if (abandonRunning) {
      guarded("archive the running jobs", recorder::abandonRunning);
    }
    guarded("write history at shutdown", recorder::sealAll);
  }

  private boolean flush() {
    boolean all = true;
    for (Runnable write : recorder.dueWrites()) {
      all &= guarded("write history to Hazelcast", write);
    }
    return all;
  }

  private void settle(long roundBegan) {
    behind = false;
    synchronized (rounds) {
      settledAt = roundBegan;
      rounds.notifyAll();
    }
  }

  private void drain(Runnable fault) {
    for (int i = 0; i < MAX_EVENTS_A_ROUND && !queue.isEmpty(); i++) {
      behind = true;
      EventQueue.Entry entry = Objects.requireNonNull(queue.poll());
      // Another thread's event may slip in behind the job's end.
      if (entry.job != null && entry.job.isOver()) {
        continue;
      }
      if (!guarded(
          "record an event",
          () -> {
            fault.run();
            entry.event.accept(recorder);
          })) {
        if (entry.job != null) {
          entry.job.loseEvent();
        }
        dropped.run();
      }
    }
  }

  /**
   * Catches errors too: a user's exception class can do anything when it is asked for its message.
   */
  private boolean guarded(String what, Runnable step) {
    try {
      step.run();
      return true;
    } catch (Throwable e) {
      warnings.warn(
          what,
          "Zeta Archiver could not {} ({} at {})",
          what,
          e.getClass().getName(),
          Threads.origin(e));
      return false;
    }
  }

  private static Runnable fault() {
    String name = System.getProperty(FAULT_PROPERTY);
    try {
      return name == null
          ? () -> {}
          : ClassLoader.getSystemClassLoader()
              .loadClass(name)
              .asSubclass(Runnable.class)
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(FAULT_PROPERTY + " names no Runnable: " + name, e);
    }
  }
}
