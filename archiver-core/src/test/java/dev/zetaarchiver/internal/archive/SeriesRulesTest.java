package dev.zetaarchiver.internal.archive;

import static dev.zetaarchiver.internal.format.Runs.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.internal.audit.retention.Retention;
import dev.zetaarchiver.internal.audit.retention.Role;
import dev.zetaarchiver.internal.format.ImmutableSeriesRule;
import dev.zetaarchiver.internal.format.Runs;
import dev.zetaarchiver.internal.format.SeriesKey;
import dev.zetaarchiver.internal.format.SeriesRule;
import dev.zetaarchiver.internal.format.Summaries;
import dev.zetaarchiver.internal.index.ImmutableJobFilter;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.insights.Series;
import dev.zetaarchiver.internal.run.RunSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeriesRulesTest {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final Retention FIVE_DAYS = Retention.of(Duration.ZERO, Duration.ofDays(5));
  private static final SeriesRule VERSIONS = ImmutableSeriesRule.of("load_(\\w+)_v\\d+", "load_$1");

  @AutoClose private final SignedSite site = new SignedSite();
  private final Archive master = site.master;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void changedRuleRegroupsStoredRunsForEveryProcessWithoutARewrite(boolean storedColumns)
      throws IOException {
    set("cluster a");
    add(1, "load_a_v1", null);
    add(2, "load_a_v2", null);
    add(3, "LOAD_a_v3", null);
    site.advance(DAY);
    master.index().update(() -> storedColumns);
    if (!storedColumns) {
      site.store.keys("columns/").forEach(site.store.objects::remove);
    }
    Archive reader = site.keyless();
    assertThat(series(reader)).containsExactly(List.of(3L), List.of(2L), List.of(1L));
    List<String> objects = List.copyOf(site.store.keys("index/"));

    set("cluster a", VERSIONS, ImmutableSeriesRule.of("load.*", "never"));
    site.advance(6000);

    assertThat(series(reader)).containsExactly(List.of(3L), List.of(2L, 1L));
    assertThat(jobs(reader, SeriesKey.ofName("load_a"))).containsExactly(2L, 1L);
    assertThat(jobs(reader, SeriesKey.ofName("load_a_v1"))).containsExactly(1L);
    assertThat(
            reader
                .insights()
                .previousStatus(
                    Summaries.of(Runs.finished(9, NOON + 9).withJobName("load_a_v9")), List.of()))
        .contains("FINISHED");
    assertThat(site.store.keys("index/")).containsExactlyElementsOf(objects);
  }

  @Test
  void firstClusterContinuesOlderRunsAndAnotherHasItsOwnSeries() throws IOException {
    add(1, "orders", null);
    add(2, "orders", "prod");
    add(3, "orders", "staging");
    add(4, "orders_20261230", "staging");

    assertThat(series(site.keyless())).containsExactly(List.of(4L, 3L), List.of(2L, 1L));
    assertThat(jobs(master, SeriesKey.ofName("orders"))).containsExactly(2L, 1L);
  }

  @Test
  void holdKeepsItsRunsThroughAnyChangeOfTheRules() throws IOException {
    set("cluster a", VERSIONS);
    add(1, "load_a_v1", "a");
    add(2, "orders_20261230", "a");
    add(3, "users_20261230", "b");
    add(4, "load_b_v1", "a");
    add(5, "orders_20261231", "a");
    hold(SeriesKey.ofName("load_a"));
    hold(SeriesKey.ofName("orders_20261230"));
    hold(master.seriesRules().on("b", SeriesKey.ofName("users")));

    set("cluster a", ImmutableSeriesRule.of(".*", "all"));
    set("cluster a");
    site.advance(6 * DAY);
    site.keyless().retention().sweep(false);

    assertThat(site.listed()).containsExactly(3L, 2L, 1L);
    assertThat(site.store.keys("jobs/")).hasSize(3);
  }

  @Test
  void writersKeepEachOthersSettingsUntilOneHasLongBeenSilent() throws IOException {
    set("cluster a", VERSIONS);
    set("local jobs");
    assertThat(site.keyless().scan().seriesRules().rules()).containsExactly(VERSIONS);

    site.advance(36 * DAY);
    set("local jobs");

    assertThat(site.keyless().scan().seriesRules().rules()).isEmpty();
  }

  private void set(String writer, SeriesRule... rules) throws IOException {
    master.retention().share(ImmutableSharedSettings.builder().addSeries(rules).build(), writer);
    master.retention().reconcile(FIVE_DAYS, Role.MASTER);
  }

  private void add(long job, String name, String cluster) throws IOException {
    site.add(Runs.finished(job, NOON - 10 + job).withJobName(name).withCluster(cluster));
  }

  private void hold(String series) throws IOException {
    master.audit().addHold(series, null, ImmutableJobFilter.builder().series(series).build(), null);
  }

  private static List<List<Long>> series(Archive archive) throws IOException {
    List<List<Long>> all = new ArrayList<>();
    for (Series series : archive.insights().series(JobFilter.all(), 0, 9, List.of()).data()) {
      List<Long> jobs = jobs(archive, series.key());
      assertThat(jobs).hasSize(series.runs());
      all.add(jobs);
    }
    return all;
  }

  /** Lines, columns and exports must agree. */
  private static List<Long> jobs(Archive archive, String series) throws IOException {
    JobFilter filter = ImmutableJobFilter.builder().series(series).build();
    List<RunSummary> listed = archive.scan().filter(filter).page(9).data();
    List<RunSummary> exported = new ArrayList<>();
    archive.export(filter, (run, json) -> exported.add(archive.seriesRules().apply(run)));
    assertThat(exported).isEqualTo(listed);
    assertThat(archive.scan().filter(filter).count().total()).isEqualTo(listed.size());
    return listed.stream().map(RunSummary::jobId).toList();
  }
}
