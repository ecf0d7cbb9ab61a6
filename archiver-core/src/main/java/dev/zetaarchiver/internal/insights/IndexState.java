package dev.zetaarchiver.internal.insights;

import dev.zetaarchiver.internal.index.Column;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.index.Keys;
import dev.zetaarchiver.internal.index.Position;
import dev.zetaarchiver.internal.index.Range;
import dev.zetaarchiver.internal.index.Scan;
import dev.zetaarchiver.internal.index.Stretch;
import dev.zetaarchiver.internal.index.Table;
import dev.zetaarchiver.internal.run.RunSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The index as one question sees it, for one thread. It notes whether anything was unreadable. */
final class IndexState {
  private static final int MAX_HISTORY_RUNS = 1_000_000;

  final long now;

  /** The finish times that have not expired. */
  final Range kept;

  private final Scan all;
  private boolean whole;
  private @Nullable Range lately;

  IndexState(Scan all, long now) throws IOException {
    this.all = all;
    this.now = now;
    kept = all.range();
    whole = !all.hasGap();
  }

  /** False if runs may be missing from what has been read so far. */
  boolean whole() {
    return whole;
  }

  /** Returns the range with the history that its runs are compared with. */
  Range withHistory(Range range) throws IOException {
    return bounded(new Range(range.since - Drift.HISTORY.toMillis(), range.until).within(kept));
  }

  private Range bounded(Range wide) throws IOException {
    long runs = 0;
    for (Stretch stretch : stretches(wide)) {
      runs += stretch.runs();
      if (runs > MAX_HISTORY_RUNS) {
        return wide.within(Range.from(stretch.newest() + 1));
      }
    }
    return wide;
  }

  List<Stretch> stretches(Range range) throws IOException {
    return all.within(range).stretches();
  }

  /** Returns what groupings need of the matching runs that may have a cause. */
  Table failures(JobFilter filter, Range range, Column... columns) throws IOException {
    return noted(all.filter(filter).within(range).selectFailures(columns));
  }

  /** Returns the {@link RunFacts} of the matching runs. */
  Table runs(JobFilter filter, Range range) throws IOException {
    return noted(all.filter(filter).within(range).select(RunFacts.COLUMNS));
  }

  Table select(Range range, Column... columns) throws IOException {
    return noted(all.within(range).select(columns));
  }

  /** Returns the last 50 days. It starts with a day, and so seldom moves. */
  Range lately() throws IOException {
    if (lately == null) {
      lately = withHistory(Range.from(Position.startOfDay(now)));
    }
    return lately;
  }

  /**
   * Returns the finish times from which states are told. A day that is expiring is left out, if it
   * is long ago.
   */
  Range reach() throws IOException {
    long wholeDays =
        Position.startOfDay(Math.max(0, kept.since) + Duration.ofDays(1).toMillis() - 1);
    return bounded(Range.from(Math.min(wholeDays, lately().since)));
  }

  private Table noted(Table table) {
    whole &= table.whole();
    return table;
  }

  /** Returns the series' runs in a range and its history, oldest first. */
  List<RunFacts> track(long series, long oldest, long newest) throws IOException {
    return series == Keys.NONE
        ? Collections.emptyList()
        : RunFacts.track(runs(JobFilter.all(), withHistory(new Range(oldest, newest + 1))), series);
  }

  /**
   * Describes each item with the summary of its run. One whose line is unreadable, or whose run has
   * just expired, is left out.
   */
  <T, R> List<R> describe(
      Table table,
      List<T> wanted,
      Function<T, Table.@Nullable Row> rowOf,
      BiFunction<T, RunSummary, R> describe)
      throws IOException {
    List<T> items = new ArrayList<>();
    List<Table.Row> rows = new ArrayList<>();
    for (T item : wanted) {
      Table.Row row = rowOf.apply(item);
      if (row != null) {
        items.add(item);
        rows.add(row);
      }
    }
    List<RunSummary> runs = table.summaries(rows);
    List<R> described = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      RunSummary run = runs.get(i);
      whole &= run != null;
      if (run != null) {
        described.add(describe.apply(items.get(i), run));
      }
    }
    return described;
  }
}
