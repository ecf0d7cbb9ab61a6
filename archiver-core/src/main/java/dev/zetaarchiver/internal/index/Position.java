package dev.zetaarchiver.internal.index;

import dev.zetaarchiver.internal.run.RunKey;
import java.util.concurrent.TimeUnit;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** A run's place in the archive's one order. The newest sorts first. */
@Value.Immutable(builder = false, copy = false)
public abstract class Position implements Comparable<Position> {
  private static final long LAST_MILLI_OF_9999 = 253_402_300_799_999L;

  @Value.Parameter
  public abstract long finishTime();

  @Value.Parameter
  abstract long jobId();

  @Value.Parameter
  abstract long runId();

  static Position of(long finishTime, long jobId, long runId) {
    return ImmutablePosition.of(finishTime, jobId, runId);
  }

  public static Position of(long finishTime, RunKey run) {
    return of(finishTime, run.jobId(), run.runId());
  }

  /** Reads what {@link #toString} wrote, and returns null for anything else. */
  public static @Nullable Position parse(String text) {
    String[] parts = text.split("_", 3);
    try {
      Position position =
          parts.length < 3
              ? null
              : of(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
      return position != null && position.toString().equals(text) ? position : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Returns the UTC day of a time, held to the years that a folder's name can spell. */
  public static long dayOf(long time) {
    return TimeUnit.MILLISECONDS.toDays(Math.max(0, Math.min(time, LAST_MILLI_OF_9999)));
  }

  /** Returns the first millisecond of {@link #dayOf}. */
  public static long startOfDay(long time) {
    return TimeUnit.DAYS.toMillis(dayOf(time));
  }

  public final long day() {
    return dayOf(finishTime());
  }

  public final RunKey key() {
    return RunKey.of(jobId(), runId());
  }

  /** Returns this place as given by the engine's own list, which has 0 for every run id. */
  final Position withUnknownRun() {
    return of(finishTime(), jobId(), Math.min(0, runId()));
  }

  /** True if this run is listed later than the other, so is older. Null is the very start. */
  final boolean follows(@Nullable Position other) {
    return other == null || compareTo(other) > 0;
  }

  @Override
  public final int compareTo(Position other) {
    int order = Long.compare(other.finishTime(), finishTime());
    order = order != 0 ? order : Long.compare(other.jobId(), jobId());
    return order != 0 ? order : Long.compare(other.runId(), runId());
  }

  @Override
  public final String toString() {
    return finishTime() + "_" + jobId() + "_" + runId();
  }
}
