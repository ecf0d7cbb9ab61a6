package dev.zetaarchiver.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.format.SeriesKey;
import dev.zetaarchiver.internal.run.ImmutableRows;
import dev.zetaarchiver.internal.run.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InsightCommandsTest {
  @TempDir static Path folder;
  private static Path archive;

  @BeforeAll
  static void archiveNineGoodNightsAndABadOne() throws IOException {
    List<Snapshot> runs = new ArrayList<>();
    for (int day = 1; day <= 10; day++) {
      long rows = day == 10 ? 3 : 5000;
      runs.add(
          Samples.run(day, "orders", "FINISHED", "2026-04-%02dT02:00:00Z".formatted(day))
              .withWrittenTables("dw.orders")
              .withRows(ImmutableRows.of(rows, rows, rows)));
    }
    runs.add(Samples.run(11, "bill\u001b[2Jing", "FAILED", "2026-04-10T03:00:00Z", "timed out"));
    archive = Samples.archive(folder, runs);
  }

  @Test
  void overviewHasTheLastDaysCausesAndDrifts() {
    assertThat(Cli.ok("overview", "-a", archive).out())
        .containsSubsequence(
            "1 finished, 1 failed",
            "Jobs that are failing",
            "timed out",
            "overdue: none.",
            "Jobs that drifted",
            "orders",
            "FEW_ROWS",
            "Causes of the last 24 hours",
            Samples.TIMEOUT,
            "NEW",
            "timed out");
  }

  @Test
  void causesTakeTheFilters() throws IOException {
    assertThat(
            Cli.ok("causes", "-a", archive, "--text", "TIMED", "--json")
                .json()
                .at("/0/runs")
                .asInt())
        .isEqualTo(1);
    assertThat(Cli.ok("causes", "-a", archive, "--kind", "bug").err()).contains("No matching run");
    assertThat(new Cli().run("causes", "-a", archive, "--kind", "odd").exits(2).err())
        .contains("--kind: 'odd'");
  }

  @Test
  void seriesIsFoundByItsNameOrItsKey() {
    String byName = Cli.ok("series", "orders", "-a", archive).out();

    assertThat(byName).contains("100%", "The job wrote 3 rows");
    assertThat(Cli.ok("series", SeriesKey.ofName("orders"), "-a", archive).out()).isEqualTo(byName);
    assertThat(Cli.ok("series", "-a", archive).out()).hasLineCount(3).doesNotContain("\u001b");
    assertThat(new Cli().run("series", "order", "-a", archive).exits(1).err())
        .contains("series --name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SeaTunnel_Job", ""})
  void seriesWithoutANameIsFoundByWhatListsCallIt(String name, @TempDir Path own)
      throws IOException {
    Snapshot run =
        Samples.run(77, name, "FINISHED", "2026-04-09T00:00:00Z")
            .withJobDag(
                Json.mapper().readTree("{\"vertexInfoMap\":[{\"vertexName\":\"Sink[0]-Jdbc\"}]}"))
            .withWrittenTables("dw.stock");
    Samples.archive(own, List.of(run));

    assertThat(Cli.ok("series", "-a", own).out()).contains("job writing dw.stock");
    assertThat(Cli.ok("series", "job writing dw.stock", "-a", own).out()).contains("77");
  }

  @Test
  void seriesAndTablesHaveTheirStates() throws IOException {
    assertThat(Cli.ok("series", "-a", archive, "--state", "drifting", "--sort", "name").out())
        .hasLineCount(2)
        .contains("DRIFTING", "orders");
    assertThat(new Cli().run("series", "-a", archive, "--sort", "size").exits(2).err())
        .contains("--sort: 'size'", "lastSuccess");
    assertThat(Cli.ok("tables", "-a", archive).out())
        .containsSubsequence("dw.orders", "DRIFTING", "2026-04-10", "3", "orders");
    assertThat(Cli.ok("tables", "-a", archive, "--stale", "--json").json().get("data")).isEmpty();
  }

  @Test
  void muteTakesASeriesOrACauseOffTheOverviewUntilItIsEnded() {
    Cli.ok(
        "mute", "orders", "--until", "2d", "--reason", "Holiday, password=hunter2x", "-a", archive);
    Cli.ok("mute", Samples.TIMEOUT, "--reason", "Known", "-a", archive);
    try {
      assertThat(Cli.ok("overview", "-a", archive).out())
          .contains("failing: none.", "drifted: none.");
      assertThat(Cli.ok("mute", "list", "-a", archive).out())
          .contains("orders", "2026-04-12", "Holiday", "CAUSE", "timed out")
          .doesNotContain("hunter2x");
    } finally {
      Cli.ok("unmute", "orders", "-a", archive);
      Cli.ok("unmute", Samples.TIMEOUT, "-a", archive);
    }
    assertThat(Cli.ok("mute", "list", "-a", archive).err()).contains("Nothing is muted");
    assertThat(new Cli().run("unmute", "orders", "-a", archive).exits(1).err())
        .contains("is not muted");
    assertThat(new Cli().run("mute", "odrers", "--reason", "x", "-a", archive).exits(1).err())
        .contains("No series or cause");
    assertThat(new Cli().run("mute", "orders", "-a", archive).exits(2).err()).contains("--reason");
    assertThat(
            new Cli()
                .run("mute", "orders", "--reason", "x", "--until", "2020-01-01", "-a", archive)
                .exits(2)
                .err())
        .contains("not in the future");
  }

  @Test
  void showHasTheDrift() {
    assertThat(Cli.ok("show", 10, "-a", archive).out()).contains("FEW_ROWS");
  }

  @Test
  void exportTakesAndRecordsTheNewFilters() throws IOException {
    Path out = folder.resolve("export");

    Cli.ok("export", "-a", archive, "-o", out, "--series", SeriesKey.ofName("orders"));

    JsonNode manifest = Json.mapper().readTree(out.resolve("manifest.json").toFile());
    assertThat(manifest.at("/counts/jobs").asInt()).isEqualTo(10);
    assertThat(manifest.findPath("series").asText()).isEqualTo(SeriesKey.ofName("orders"));
  }

  @Test
  void idThatIsNoNumberIsRefusedInPlainWords() {
    assertThat(new Cli().run("show", "abc", "-a", archive).exits(2).err())
        .contains("for JOB_ID: 'abc' is not a whole number");
  }

  @ParameterizedTest
  @ValueSource(strings = {"overview", "series", "tables"})
  void scheduleInAZoneThatThisJavaLacksIsNamed(String command, @TempDir Path own)
      throws IOException {
    Samples.archive(own, List.of(Samples.run(1, "payroll", "FINISHED", "2026-04-09T00:00:00Z")));
    ObjectNode info = (ObjectNode) Json.mapper().readTree(own.resolve("archive.json").toFile());
    info.withObject("/shared/writers/east")
        .put("day", 20_000)
        .putObject("settings")
        .putArray("expect")
        .addObject()
        .put("name", "payroll")
        .put("cron", "0 2 * * *")
        .put("zone", "Europe/Atlantis");
    Json.mapper().writeValue(own.resolve("archive.json").toFile(), info);

    assertThat(Cli.ok(command, "-a", own).err())
        .contains("expect entry for payroll", "Europe/Atlantis", "may not show as overdue");
  }
}
