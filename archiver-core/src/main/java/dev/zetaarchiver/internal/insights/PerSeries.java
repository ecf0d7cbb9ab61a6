package dev.zetaarchiver.internal.insights;

import dev.zetaarchiver.internal.index.Column;
import dev.zetaarchiver.internal.index.Position;
import dev.zetaarchiver.internal.index.Range;
import dev.zetaarchiver.internal.index.Stretch;
import dev.zetaarchiver.internal.index.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what is derived from each series' latest runs, and derives it again only for the series
 * that ran since the earliest stretch of the index that has changed. Safe for many threads.
 */
final class PerSeries<T> {
  /** So many runs count however far apart they are. */
  static final int MIN_RUNS = Schedule.MIN_RUNS;

  private final Derivation<T> derivation;
  private final Column[] columns;
  private Set<Stretch> stretches = Collections.emptySet();
  private Map<Long, T> values = Collections.emptyMap();
  private Map<Long, Range> spans = Collections.emptyMap();
  private long oldest = Long.MAX_VALUE;
  private long since = Long.MAX_VALUE;

  interface Derivation<T> {
    /**
     * Takes a series' runs in no order. Only the value {@code before} knows those in {@code
     * unread}.
     */
    T of(List<Table.Row> runs, @Nullable T before, Range unread);
  }

  PerSeries(Derivation<T> derivation, Column... columns) {
    this.derivation = derivation;
    this.columns = columns;
  }

  /**
   * Returns the value of each series that has a run in the range. It is the same map until one
   * changes.
   */
  synchronized Map<Long, T> of(IndexState index, Range range) throws IOException {
    Set<Stretch> current = new HashSet<>(index.stretches(range));
    long from =
        range.since < since
            ? range.since
            : Stream.concat(stretches.stream(), current.stream())
                .filter(one -> stretches.contains(one) != current.contains(one))
                .filter(one -> one.newest() >= range.since)
                .mapToLong(Stretch::oldest)
                .min()
                .orElse(Long.MAX_VALUE);
    boolean whole = (from == Long.MAX_VALUE && oldest >= range.since) || redo(index, range, from);
    stretches = current;
    // What was damaged is read again.
    since = whole ? range.since : Long.MAX_VALUE;
    return values;
  }

  /** Returns false if some runs could not be read. */
  private boolean redo(IndexState index, Range range, long from) throws IOException {
    Range read =
        from <= range.since || oldest < range.since
            ? range
            : range.within(historyOf(Math.min(from, index.now)));
    Table runs = index.select(read, columns);
    Set<Long> changed = new HashSet<>();
    Arrays.stream(runs.within(Range.from(from)).keys(Column.SERIES)).forEach(changed::add);
    long needed = read.since;
    for (Map.Entry<Long, Range> span : spans.entrySet()) {
      if ((span.getValue().until > from || span.getValue().since < range.since)
          && changed.add(span.getKey())) {
        // It has lost a run, and so may depend on older ones.
        Table.Row last = runs.newest(Column.SERIES, span.getKey());
        needed =
            Math.min(
                needed, historyOf(last == null ? span.getValue().since : last.finishTime()).since);
      }
    }
    if (needed < read.since) {
      read = range.within(Range.from(needed));
      runs = index.select(read, columns);
    }
    Map<Long, T> next = new HashMap<>(values);
    Map<Long, Range> nextSpans = new HashMap<>(spans);
    for (Long series : changed) {
      T before = next.remove(series);
      Range span = nextSpans.remove(series);
      List<Table.Row> rows = latest(runs, series);
      if (!rows.isEmpty()) {
        LongSummaryStatistics times =
            rows.stream().mapToLong(Table.Row::finishTime).summaryStatistics();
        long first =
            span != null && rows.size() < MIN_RUNS && read.since > range.since
                ? Math.min(span.since, times.getMin())
                : times.getMin();
        next.put(series, derivation.of(rows, before, new Range(range.since, read.since)));
        nextSpans.put(series, new Range(first, times.getMax() + 1));
      }
    }
    values = next;
    spans = nextSpans;
    oldest = spans.values().stream().mapToLong(span -> span.since).min().orElse(Long.MAX_VALUE);
    return runs.whole();
  }

  static Range historyOf(long time) {
    return Range.from(Position.startOfDay(time) - Drift.HISTORY.toMillis());
  }

  /** Returns a series' last run with its history, however long ago that was. */
  static List<Table.Row> latest(Table all, long series) {
    Table runs = all.around(Column.SERIES, series);
    List<Table.Row> rows = new ArrayList<>();
    Table.Row last = runs.newest(Column.SERIES, series);
    if (last != null) {
      runs.within(historyOf(last.finishTime())).forEach(Column.SERIES, series, rows::add);
    }
    if (rows.size() >= MIN_RUNS) {
      return rows;
    }
    rows.clear();
    runs.forEach(Column.SERIES, series, rows::add);
    rows.sort(Table.NEWEST_FIRST);
    return rows.subList(0, Math.min(MIN_RUNS, rows.size()));
  }
}
