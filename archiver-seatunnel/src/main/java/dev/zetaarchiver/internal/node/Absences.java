package dev.zetaarchiver.internal.node;

import dev.zetaarchiver.internal.fetch.BoundedCache;
import dev.zetaarchiver.internal.fetch.Lease;
import java.time.Clock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Remembers that the cluster lacks a job, for the active master. Every run starts there before its
 * submission is answered, so an absence holds until the next start.
 */
final class Absences {
  /** Bounds the error where a start is not seen: the master changed and changed back. */
  private static final long LEASE_MILLIS = 1000;

  private static final int ENTRY_BYTES = 128;

  private final LongSupplier starts;
  private final Clock clock;
  private final BoundedCache<Long, Absence> known = new BoundedCache<>(1024 * ENTRY_BYTES);

  private static final class Absence {
    final long starts;
    final Lease lease;

    Absence(long starts, Lease lease) {
      this.starts = starts;
      this.lease = lease;
    }
  }

  /** {@code starts} counts the runs that have started on this node. */
  Absences(LongSupplier starts, Clock clock) {
    this.starts = starts;
    this.clock = clock;
  }

  /** Returns what {@code inCluster} says, without asking it if the job is known to be absent. */
  boolean isHeld(long jobId, BooleanSupplier inCluster) {
    Absence now = new Absence(starts.getAsLong(), new Lease(clock, LEASE_MILLIS));
    Absence last = known.get(jobId);
    if (last != null && last.starts == now.starts && last.lease.holds()) {
      return false;
    }
    if (inCluster.getAsBoolean()) {
      return true;
    }
    known.put(jobId, now, ENTRY_BYTES);
    return false;
  }
}
