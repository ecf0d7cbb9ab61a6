package dev.zetaarchiver.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.format.SeriesKey;
import dev.zetaarchiver.internal.jobconfig.MaskedConfig;
import dev.zetaarchiver.internal.mask.Redactor;
import dev.zetaarchiver.internal.run.ImmutableRows;
import dev.zetaarchiver.internal.run.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A nightly job has the date in its name and its query. On the ninth night it gets a bad filter.
 */
class DatedJobTest {
  @TempDir static Path folder;
  private static Path archive;

  @BeforeAll
  static void archiveEightGoodNightsAndTwoBadOnes() throws IOException {
    List<Snapshot> runs = new ArrayList<>();
    for (int day = 1; day <= 10; day++) {
      long rows = day < 9 ? 5000 : 3;
      String name = "orders_202604%02d".formatted(day);
      JsonNode config =
          Json.mapper()
              .readTree(
                  """
          {"env": {"job.name": "%s"},
           "source": [{"query": "select * from t where dt = '2026-04-%02d'", "region": "%s"}]}
          """
                      .formatted(name, day, day < 9 ? "eu" : "ue"));
      Snapshot run =
          Samples.run(day, name, "FINISHED", "2026-04-%02dT02:00:00Z".formatted(day))
              .withRows(ImmutableRows.of(rows, rows, rows));
      runs.add(new MaskedConfig(config, Redactor.standard()).addTo(run));
    }
    archive = Samples.archive(folder, runs);
  }

  @Test
  void seriesJoinsTheNamesAndMarksOnlyTheRealChange() throws IOException {
    String shown = Cli.ok("series", "orders", "-a", archive).out();

    assertThat(shown).contains("joins the names orders_20260410, orders_20260409,", "and 5 more.");
    assertThat(Cli.ok("series", "orders_20260403", "-a", archive).out()).isEqualTo(shown);
    assertThat(Cli.ok("series", "orders", "-a", archive, "--json").json().get("data"))
        .filteredOn(run -> run.get("configChanged").asBoolean())
        .map(run -> run.get("jobId").asInt())
        .containsExactly(9);
  }

  @Test
  void secondBadNightIsComparedWithTheLastRunBeforeTheDrift() {
    var diff = Cli.ok("config", "--diff", 10, "-a", archive);

    assertThat(diff.out().lines())
        .containsExactly("- source[0].region = \"eu\"", "+ source[0].region = \"ue\"");
    assertThat(diff.err())
        .contains(
            "1 change since the last run before the drift",
            "of job 8.",
            "env.job.name, source[0].query");
    assertThat(Cli.ok("show", 10, "-a", archive).out()).contains("CONFIG_CHANGED", "FEW_ROWS");
  }

  @Test
  void diffCanNameAnyOtherRun() {
    assertThat(Cli.ok("config", 10, "--diff", 9, "-a", archive).err())
        .contains("0 changes since the chosen run");
    assertThat(Cli.ok("config", 2, "--diff", 9, "-a", archive).out())
        .contains("+ source[0].region = \"eu\"");
    assertThat(new Cli().run("config", 2, "--diff", 77, "-a", archive).exits(1).err())
        .contains("has no job 77");
    assertThat(new Cli().run("config", 2, 9, "-a", archive).exits(2).err()).contains("add --diff");
  }

  @Test
  void exportedTableHasTheJoinedSeries(@TempDir Path out) throws IOException {
    Cli.ok("export", "-a", archive, "--format", "csv", "--out", out);

    assertThat(Files.readAllLines(out.resolve("jobs.csv")))
        .filteredOn(line -> line.contains(SeriesKey.ofName("orders")))
        .hasSize(10);
  }
}
