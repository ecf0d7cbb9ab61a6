package dev.zetaarchiver.internal.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.format.SeriesKey;
import dev.zetaarchiver.internal.format.SeriesRules;
import dev.zetaarchiver.internal.index.ImmutableJobFilter;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.insights.Choices;
import dev.zetaarchiver.internal.insights.Groups;
import dev.zetaarchiver.internal.insights.LifeSpan;
import dev.zetaarchiver.internal.insights.RunningJob;
import dev.zetaarchiver.internal.insights.Series;
import dev.zetaarchiver.internal.insights.SeriesRuns;
import dev.zetaarchiver.internal.insights.SeriesState;
import dev.zetaarchiver.internal.insights.StreamLife;
import dev.zetaarchiver.internal.parsing.Words;
import dev.zetaarchiver.internal.run.RunSummary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "series",
    description = "List the series, or show the runs of one with their drifts.",
    footer = {
      "  zeta-archiver series --archive history-archive",
      "  zeta-archiver series orders-to-warehouse -a history-archive --since 30d"
    })
final class SeriesCommand extends ListingCommand {
  private static final int SHOWN_NAMES = 5;
  static final String STATES = "FAILING, OVERDUE, DRIFTING, RUNNING or OK; several with commas.";

  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      description = "A job's whole name, or a series' name or key.")
  @Nullable String name;

  @Option(names = "--state", paramLabel = "STATE", description = STATES)
  @Nullable String state;

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description =
          "lastRun (the default), state, name, lastSuccess, successRate, runs, duration or rows.")
  @Nullable String sort;

  @Override
  int list(JobFilter filter, int limit) throws IOException {
    if (name != null && (name.isBlank() || filter.series() != null)) {
      throw new UsageException("Give either a name that is not empty, or --series.");
    }
    if (name != null && (state != null || sort != null)) {
      throw new UsageException("--state and --sort are for the list, and do not go with a name.");
    }
    Archive archive = openForStates();
    return name == null ? listAll(archive, filter, limit) : showOne(archive, name, filter, limit);
  }

  private int listAll(Archive archive, JobFilter filter, int limit) throws IOException {
    Set<SeriesState> states = chosen(() -> Choices.some("state", state, SeriesState.class));
    Groups<Series> series =
        archive
            .insights()
            .series(
                filter,
                states,
                chosen(() -> Choices.order(sort)),
                0,
                limit,
                running(archive).data(),
                List.of());
    if (print(series, InsightTables::series)) {
      return Errors.FAILED;
    }
    String since = times.at(archive.insights().seriesSince(filter, states));
    return finish(
        true,
        series.total() == 0
            ? "No series matches since %s. Try an earlier --since. ".formatted(since)
            : "%,d of %,d series that ran since %s%s."
                .formatted(
                    series.data().size(),
                    series.total(),
                    since,
                    series.data().size() < series.total() ? "; --all lists the rest" : ""));
  }

  private int showOne(Archive archive, String wanted, JobFilter filter, int limit)
      throws IOException {
    ImmutableJobFilter others = ImmutableJobFilter.copyOf(filter);
    String key = keyOf(archive, wanted, filter);
    List<RunningJob> running = running(archive).data();
    SeriesRuns runs =
        archive.insights().seriesRuns(others.withSeries(key), null, limit, running, List.of());
    Series series = runs.series();
    if (series == null) {
      return finish(
          false,
          runs.damaged()
              ? INDEX_DAMAGED
              : "No matching run belongs to a series with the name or key '%s'. Find one with series --name."
                  .formatted(wanted));
    }
    JobFilter ofSeries = others.withSeries(series.key());
    List<LifeSpan> life =
        StreamLife.isKnown(ofSeries, runs) ? StreamLife.of(ofSeries, runs, running) : List.of();
    if (json) {
      ObjectNode tree = Json.mapper().valueToTree(runs);
      printJson(life.isEmpty() ? tree : tree.putPOJO("life", life));
    } else {
      InsightTables tables = new InsightTables(terminal, times);
      tables.series(List.of(series));
      if (runs.names().size() > 1) {
        int more = runs.names().size() - SHOWN_NAMES;
        terminal.print("");
        terminal.print(
            "The series joins the names "
                + String.join(", ", runs.names().stream().limit(SHOWN_NAMES).toList())
                + (more > 0 ? " and %,d more.".formatted(more) : "."));
      }
      terminal.print("");
      tables.runs(runs.data());
      if (!life.isEmpty()) {
        terminal.print("");
        StreamWords.life(life, terminal, times, clock.millis());
      }
    }
    if (runs.damaged()) {
      return finish(false, INDEX_DAMAGED);
    }
    return runs.nextCursor() == null
        ? Errors.DONE
        : finish(
            true,
            "These are the newest %s; --all takes the rest. The figures are of the runs since %s."
                .formatted(Words.count(runs.data().size(), "run"), times.at(runs.since())));
  }

  /** Returns the series of the newest run with this name, or whose series has it. */
  private static String keyOf(Archive archive, String wanted, JobFilter filter) throws IOException {
    SeriesRules rules = archive.scan().seriesRules();
    String byName = requireNonNull(rules.on(filter.cluster(), SeriesKey.ofName(wanted)));
    ImmutableJobFilter any = ImmutableJobFilter.copyOf(filter);
    List<RunSummary> found =
        new ArrayList<>(archive.scan().filter(any.withSeries(byName)).page(1).data());
    if (found.isEmpty() && wanted.matches("[0-9a-fA-F]{16}")) {
      return wanted.toLowerCase(Locale.ROOT);
    }
    // The key may also have a cluster or tables in it, and no job has a name like "job writing x".
    if (found.isEmpty()) {
      archive
          .scan()
          .filter(SeriesKey.mayBeMadeUp(wanted) ? any : any.withName(wanted))
          .forEachWhile(
              Long.MAX_VALUE,
              run -> {
                if (wanted.equals(run.jobName()) || wanted.equals(run.seriesName())) {
                  found.add(run);
                }
                return found.isEmpty();
              });
    }
    return found.isEmpty() ? byName : Objects.toString(found.get(0).series(), byName);
  }
}
