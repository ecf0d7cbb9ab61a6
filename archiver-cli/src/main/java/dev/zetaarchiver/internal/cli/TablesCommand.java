package dev.zetaarchiver.internal.cli;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.insights.Choices;
import dev.zetaarchiver.internal.insights.Groups;
import dev.zetaarchiver.internal.insights.ImmutableTableQuery;
import dev.zetaarchiver.internal.insights.SeriesState;
import dev.zetaarchiver.internal.insights.TableQuery;
import dev.zetaarchiver.internal.insights.TableStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "tables",
    description = "List the written tables with their last good write, the stale ones first.",
    footer = {
      "  zeta-archiver tables --archive history-archive",
      "  zeta-archiver tables -a history-archive --table dw. --stale"
    })
final class TablesCommand extends ArchiveCommand {
  @Option(
      names = "--table",
      paramLabel = "TEXT",
      description = "A part of the table's name, in any letter case.")
  @Nullable String table;

  @Option(names = "--state", paramLabel = "STATE", description = SeriesCommand.STATES)
  @Nullable String state;

  @Option(names = "--stale", description = "Only the stale tables that are not muted.")
  boolean stale;

  @Option(names = "--json", description = "Print JSON instead of a table.")
  boolean json;

  @Mixin Times times = new Times();

  @Override
  int run() throws IOException {
    TableQuery query =
        ImmutableTableQuery.builder()
            .table(table)
            .states(chosen(() -> Choices.some("state", state, SeriesState.class)))
            .staleOnly(stale)
            .build();
    Archive archive = openForStates();
    Groups<TableStatus> tables =
        archive.insights().tables(query, 0, Integer.MAX_VALUE, running(archive).data(), List.of());
    if (json) {
      printJson(Map.of("data", tables.data()));
    } else if (tables.total() > 0) {
      new InsightTables(terminal, times).tables(tables.data());
    }
    if (reportGaps(tables.damaged())) {
      return Errors.FAILED;
    }
    return tables.total() == 0 && !json
        ? finish(true, "No matching table was written in the last 50 days.")
        : Errors.DONE;
  }
}
