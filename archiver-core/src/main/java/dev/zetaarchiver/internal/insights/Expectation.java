package dev.zetaarchiver.internal.insights;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.zetaarchiver.internal.run.NamePattern;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import org.apache.commons.lang3.ObjectUtils;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** An entry of the setting {@code expect}: a name or a table, and a cron or an interval. */
@Value.Immutable
@JsonInclude(JsonInclude.Include.NON_NULL)
public abstract class Expectation {
  /** A scheduler whose clock is ahead submits a little early. */
  private static final long EARLY = Duration.ofMinutes(1).toMillis();

  public abstract @Nullable String name();

  public abstract @Nullable String table();

  public abstract @Nullable String cron();

  public abstract String zone();

  public abstract @Nullable Long everyMs();

  public abstract @Nullable Long withinMs();

  @JsonIgnore
  @Value.Lazy
  CronTimes times() {
    return new CronTimes(requireNonNull(cron()), ZoneId.of(zone()));
  }

  /** A table may be given without its database. */
  @JsonIgnore
  @Value.Lazy
  NamePattern pattern() {
    String table = table();
    return NamePattern.anyOf(
        table == null ? Arrays.asList(requireNonNull(name())) : Arrays.asList(table, "*." + table));
  }

  /** False if a stored entry is damaged, or names a zone that this JVM does not know. */
  @JsonIgnore
  @Value.Lazy
  public boolean usable() {
    Long every = everyMs();
    try {
      pattern();
      if (every == null) {
        times();
      }
      return every == null || every > 0;
    } catch (RuntimeException e) {
      return false;
    }
  }

  /** Takes when the last run was submitted and when it ended. Null if no other is expected. */
  final @Nullable Due dueAfter(long submitted, long ended) {
    Long every = everyMs();
    if (every != null) {
      return new Due(ended + every, ObjectUtils.getIfNull(withinMs(), 0L), every, this);
    }
    Long next = times().after(submitted);
    Long later = next == null ? null : times().after(next);
    if (next != null && later != null && next - submitted < Math.min(EARLY, (later - next) / 10)) {
      next = later;
      later = times().after(next);
    }
    if (next == null) {
      return null;
    }
    long gap = later == null ? next - submitted : later - next;
    return new Due(next, ObjectUtils.getIfNull(withinMs(), Due.graceAfter(gap)), gap, this);
  }
}
