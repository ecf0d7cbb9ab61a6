package dev.zetaarchiver.internal.health;

import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreException.Kind;
import java.time.Clock;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the calls to the backend have shown of it. */
final class BackendState {
  private static final long OUTAGE_MEMORY_MS = 60_000;

  private final Clock clock;
  private final Map<Operation, Long> requests = new EnumMap<>(Operation.class);
  private final Map<Operation, Long> nanos = new EnumMap<>(Operation.class);
  private final Map<Kind, Long> lastFailureTime = new EnumMap<>(Kind.class);
  private @Nullable Long lastSuccessTime;
  // Kept apart, because a full disk or a read-only key still answers every read.
  private @Nullable StoreException writeFailure;
  private @Nullable StoreException otherFailure;
  private boolean lastCallGaveUp;
  private boolean shuttingDown;
  private long snapshotsWritten;
  private long bytesWritten;

  BackendState(Clock clock) {
    this.clock = clock;
  }

  synchronized void timed(Operation operation, long elapsedNanos) {
    requests.merge(operation, 1L, Long::sum);
    nanos.merge(operation, elapsedNanos, Long::sum);
  }

  synchronized void answered(Operation operation) {
    lastSuccessTime = clock.millis();
    lastCallGaveUp = false;
    otherFailure = null;
    if (operation == Operation.WRITE) {
      writeFailure = null;
    }
  }

  /** Records a refusal, or a call whose retries gave up. Returns false during our own shutdown. */
  synchronized boolean failed(Operation operation, StoreException e) {
    if (shuttingDown) {
      return false;
    }
    lastFailureTime.put(e.kind(), clock.millis());
    lastCallGaveUp = e.kind() == Kind.UNAVAILABLE;
    if (operation == Operation.WRITE) {
      writeFailure = e;
    } else {
      otherFailure = e;
    }
    return true;
  }

  synchronized void wroteSnapshot(int bytes) {
    snapshotsWritten++;
    bytesWritten += bytes;
  }

  synchronized void shuttingDown() {
    shuttingDown = true;
  }

  /** Tells whether retries gave up a moment ago and nothing has worked since. */
  synchronized boolean inOutage() {
    return lastCallGaveUp
        && clock.millis() - lastFailureTime.getOrDefault(Kind.UNAVAILABLE, 0L) < OUTAGE_MEMORY_MS;
  }

  synchronized @Nullable StoreException currentFailure() {
    return writeFailure != null ? writeFailure : otherFailure;
  }

  synchronized @Nullable Long lastFailureTime(Kind kind) {
    return lastFailureTime.get(kind);
  }

  synchronized @Nullable Long lastSuccessTime() {
    return lastSuccessTime;
  }

  synchronized long snapshotsWritten() {
    return snapshotsWritten;
  }

  synchronized long bytesWritten() {
    return bytesWritten;
  }

  synchronized long requests(Operation operation) {
    return requests.getOrDefault(operation, 0L);
  }

  synchronized double seconds(Operation operation) {
    return nanos.getOrDefault(operation, 0L) / 1e9;
  }
}
