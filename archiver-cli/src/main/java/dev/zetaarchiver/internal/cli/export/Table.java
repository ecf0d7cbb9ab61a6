package dev.zetaarchiver.internal.cli.export;

import dev.zetaarchiver.internal.run.RunSummary;
import dev.zetaarchiver.internal.run.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An exported table: its columns, which name the cells of a {@link Row}, and a run's rows. */
record Table(
    String name, BiFunction<RunSummary, Snapshot, Stream<Row>> rows, List<Column> columns) {
  enum Type {
    /** Any object, as its string. Ids are text, as in the JSON, so that no reader rounds them. */
    TEXT,
    NUMBER,
    /** A number of milliseconds since the epoch. */
    TIME,
    BOOLEAN
  }

  record Column(String name, Type type) {}

  /** Starts a table with the ids of the job and the run. */
  static Table of(String name, BiFunction<RunSummary, Snapshot, Stream<Row>> rows) {
    return new Table(name, rows, List.of()).add(Type.TEXT, "jobId", "runId");
  }

  Table add(Type type, String... names) {
    Stream<Column> added = Stream.of(names).map(column -> new Column(column, type));
    return new Table(name, rows, Stream.concat(columns.stream(), added).toList());
  }

  /** Returns a run's rows, each with its cells in the order of the columns. */
  List<@Nullable Object[]> cellsOf(RunSummary summary, Snapshot run) {
    String jobId = Long.toString(run.jobId());
    String runId = Long.toString(run.runId());
    List<@Nullable Object[]> all = new ArrayList<>();
    for (Row row : rows.apply(summary, run).toList()) {
      row.put("jobId", jobId).put("runId", runId);
      @Nullable Object[] cells = new Object[columns.size()];
      for (int at = 0; at < cells.length; at++) {
        Object value = row.get(columns.get(at).name());
        cells[at] = value != null && columns.get(at).type() == Type.TEXT ? value.toString() : value;
      }
      all.add(cells);
    }
    return all;
  }
}
