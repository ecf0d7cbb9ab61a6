package dev.zetaarchiver.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.internal.feature.rows.RunCounter;
import dev.zetaarchiver.internal.format.SnapshotCodec;
import dev.zetaarchiver.internal.history.Finding;
import dev.zetaarchiver.internal.history.Findings;
import dev.zetaarchiver.internal.recorder.OpenRuns;
import dev.zetaarchiver.internal.run.ImmutableExecution;
import dev.zetaarchiver.internal.run.ImmutableRows;
import dev.zetaarchiver.internal.run.ProgressSample;
import dev.zetaarchiver.internal.run.Pulse;
import dev.zetaarchiver.internal.run.Snapshot;
import dev.zetaarchiver.internal.run.SourceReading;
import dev.zetaarchiver.internal.run.Stall;
import dev.zetaarchiver.it.harness.WebhookReceiver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamPulseTest {
  private static final long HOUR = 3_600_000;

  @TempDir Path temp;
  private FakeCluster cluster;
  private FakeEngine.Job job;
  private long rows;

  @BeforeEach
  void start() {
    cluster = new FakeCluster(temp);
    cluster.yaml = "engine: {history-archive: {stuck-after: 20s}}";
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aLagThatNoWorkerRepeatsIsUnknownAndTheSamplesKeepIt() {
    run();
    read(10, 4000L);
    long rowAt = live().lastRowAt();
    assertThat(live().lagMs()).isEqualTo(4000);
    assertThat(cluster.clock.millis() - rowAt).isBetween(0L, 2000L);

    cluster.engine.executions.clear();
    pass(30);
    assertThat(live().lagMs()).isNull();
    assertThat(live().lastRowAt()).isEqualTo(rowAt);
    assertThat(live().progress().samples()).map(ProgressSample::lagMs).contains(4000L);
  }

  @Test
  void aBatchJobHasNoPulse() {
    cluster.start();
    job = cluster.engine.run(7);
    job.batch = true;
    deploy();
    read(10, 4000L);

    assertThat(Pulse.of(live())).isEqualTo(Pulse.unknown());
  }

  @Test
  void aSavedCopyHasThePulseOfTheLastHeartbeatAndKeepsItWhenTheClusterDies() throws Exception {
    run();
    for (int lag = 1; lag <= 60; lag++) {
      report(1000L * lag);
      cluster.active().live(2);
    }
    long diedAt = cluster.clock.millis();
    cluster.killAll();
    cluster.start().live(200);

    Snapshot run = cluster.archived().get(0);
    assertThat(run.lagMs()).isGreaterThan(50_000);
    assertThat(run.lastRowAt()).isBetween(diedAt - 15_000, diedAt);
  }

  @Test
  void lagAndThenSilenceAreEachAnnouncedByDefaultAndOutliveAFailover() throws Exception {
    try (WebhookReceiver json = new WebhookReceiver("json", "", cluster.clock)) {
      cluster.yaml =
          "engine: {history-archive: {stuck-after: 20s, notify: [{url: '%s'}]}}"
              .formatted(json.url());
      run();
      cluster.start();
      read(40, HOUR);
      Finding lagging = findings().get(0);
      assertThat(lagging.message())
          .startsWith("The stream has been more than 15 min behind its source for ");
      cluster.active().kill();
      job.restore();
      read(10, HOUR);
      pass(40);

      assertThat(findings())
          .allMatch(Finding::lasts)
          .map(Finding::type)
          .containsExactly(Finding.Type.SOURCE_SILENT, Finding.Type.LAGGING);
      assertThat(findings().get(1).since()).isEqualTo(lagging.since());
      assertThat(json.accepted().stream().map(post -> post.json().get("type").asText()))
          .containsOnly("job.lagging");
      assertThat(json.accepted())
          .anyMatch(post -> post.body().contains("has read no row"))
          .anyMatch(post -> post.body().contains("behind its source"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSilenceIsResumedIfTheReportAfterTheEndHasRows(boolean hasRows) throws Exception {
    run();
    read(50, 500L);
    pass(40);
    job.finish();
    cluster.active().record();
    rows += hasRows ? 1 : 0;
    cluster.engine.executions.clear();
    cluster.engine.executions.add(
        execution().withRows(ImmutableRows.of(rows, rows, 0L)).withEnded(true));
    cluster.active().live(10);

    assertThat(cluster.archived().get(0).history().stalls())
        .singleElement()
        .returns(Stall.SOURCE_SILENT, Stall::reason)
        .returns(hasRows, Stall::resumed);
  }

  @Test
  void aYearOfLagsAndSilencesStaysSmallAndKeepsItsPeak() throws Exception {
    run();
    long heapAfterAMonth = 0;
    for (int day = 1; day <= 365; day++) {
      read(24, day == 100 ? 99 * HOUR : HOUR);
      read(4, 500L);
      report(null);
      for (int step = 0; step < 4; step++) {
        cluster.pass(Duration.ofHours(6));
        pass(2);
      }
      heapAfterAMonth = day == 30 ? cluster.active().recording.runs.heapBytes() : heapAfterAMonth;
    }
    assertThat(cluster.active().recording.runs.heapBytes())
        .isBetween(1L, 2 * heapAfterAMonth)
        .isLessThan(OpenRuns.MAX_BYTES / 200);
    job.finish();
    cluster.active().live(10);

    Snapshot run = cluster.archived().get(0);
    assertThat(run.trimmed()).isEmpty();
    assertThat(SnapshotCodec.encode(run).bytes().length).isLessThan(16 << 10);
    assertThat(run.history().stalls())
        .hasSize(20)
        .last()
        .matches(first -> first.since() < run.runId() + HOUR);
    assertThat(run.progress().samples())
        .hasSizeBetween(60, 120)
        .map(ProgressSample::lagMs)
        .containsOnlyOnce(99 * HOUR);
  }

  private void run() {
    cluster.start();
    job = cluster.engine.run(7);
    deploy();
  }

  private void deploy() {
    job.tell((events, watched) -> events.part(watched, RunCounter.class).deployed(execution()));
  }

  private static ImmutableExecution execution() {
    return ImmutableExecution.builder().id(1).jobId(7).pipelineId(1).taskGroupId(1).build();
  }

  private void read(int seconds, Long lagMs) {
    for (int left = seconds; left > 0; left -= 2) {
      report(lagMs);
      pass(2);
    }
  }

  /** Reports one more row. */
  private void report(Long lagMs) {
    rows++;
    cluster.engine.executions.clear();
    cluster.engine.executions.add(
        execution()
            .withRows(ImmutableRows.of(rows, rows, 0L))
            .withSource(
                SourceReading.none().withShowsLife(true).withLagMs(lagMs).withBehindMs(lagMs)));
  }

  private void pass(int seconds) {
    for (int left = seconds; left > 0; left -= 2) {
      cluster.pass(Duration.ofSeconds(2));
      cluster.active().record().record();
      if (cluster.active().services.notifier != null) {
        cluster.active().runNotifier();
      }
    }
  }

  private Snapshot live() {
    return cluster.active().recording.live.get(7).orElseThrow();
  }

  private List<Finding> findings() {
    return Findings.of(live().history(), cluster.clock.millis(), Duration.ofSeconds(20));
  }
}
