package dev.zetaarchiver.internal.cli;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.insights.Groups;
import dev.zetaarchiver.internal.insights.Outcomes;
import dev.zetaarchiver.internal.insights.Overview;
import dev.zetaarchiver.internal.insights.RunningJob;
import dev.zetaarchiver.internal.view.RunningJobs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "overview",
    description = "Show what is broken now, what has recovered, and the last day's failures.",
    footer = "  zeta-archiver overview --archive history-archive --zone Asia/Shanghai")
final class OverviewCommand extends ArchiveCommand {
  @Mixin Times times = new Times();

  @Option(names = "--json", description = "Print JSON instead of tables.")
  boolean json;

  @Override
  int run() throws IOException {

    Archive archive = openForStates();
    Groups<RunningJob> running = running(archive);
    Overview overview = archive.insights().overview(running.data(), times.zone, List.of());
    if (json) {
      printJson(overview);
    } else {
      print(overview, new InsightTables(terminal, times));
    }
    if (reportGaps(overview.damaged())) {
      return Errors.FAILED;
    }
    return running.damaged() ? finish(false, RunningJobs.COPY_DAMAGED) : Errors.DONE;
  }

  private void print(Overview overview, InsightTables tables) {
    Outcomes day = overview.outcomes();
    terminal.print(
        "Last 24 hours: %,d finished, %,d failed, %,d refused, %,d interrupted, %,d cancelled. Running now: %,d."
            .formatted(
                day.finished(),
                day.failed(),
                day.refused(),
                day.interrupted(),
                day.canceled(),
                overview.totals().get("running")));
    Map<String, Integer> totals = overview.totals();
    section(
        "Running jobs that need attention",
        overview.attention(),
        totals.get("attention"),
        tables::running);
    section(
        "Jobs that are failing",
        overview.failing().stream().flatMap(cause -> cause.series().stream()).toList(),
        totals.get("failing"),
        tables::failing);
    section("Jobs that are overdue", overview.missed(), totals.get("missed"), tables::missed);
    section("Jobs that drifted", overview.drifted(), totals.get("drifted"), tables::drifted);
    if (!overview.overdueTables().isEmpty()) {
      section(
          "Tables that are overdue",
          overview.overdueTables(),
          totals.get("overdueTables"),
          tables::tables);
    }
    section(
        "Jobs that have recovered",
        overview.recovered(),
        totals.get("recovered"),
        tables::recovered);
    section("Causes of the last 24 hours", overview.causes(), totals.get("causes"), tables::causes);
    section(
        "New and returned causes of the last 7 days",
        overview.newCauses(),
        totals.get("newCauses"),
        tables::causes);
    section("Muted", overview.muted(), totals.get("muted"), tables::mutes);
  }

  private <T> void section(
      String title, List<T> entries, @Nullable Integer total, Consumer<List<T>> table) {
    terminal.print("");
    if (entries.isEmpty()) {
      terminal.print(title + ": none.");
    } else {
      boolean all = Objects.equals(total, entries.size());
      terminal.print(all ? title : "%s (%d of %,d)".formatted(title, entries.size(), total));
      table.accept(entries);
    }
  }
}
