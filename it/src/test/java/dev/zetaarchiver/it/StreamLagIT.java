package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.harness.Build;
import dev.zetaarchiver.it.harness.Cli;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.ConnectorJob;
import dev.zetaarchiver.it.harness.DatabaseServer;
import dev.zetaarchiver.it.harness.KafkaBroker;
import dev.zetaarchiver.it.harness.MySqlServer;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Plugin;
import dev.zetaarchiver.it.harness.Wait;
import dev.zetaarchiver.it.harness.WebhookReceiver;
import dev.zetaarchiver.it.page.JobPageText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The same five streams run on both engines at once, from one real MySQL and one real Kafka. The
 * test holds one of them up, then freezes the database and ends the broker.
 */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StreamLagIT {
  private static final int MESSAGES = 5000;
  private static final int BURST = 250;
  private static final int ROWS_A_SECOND = 10;

  private final List<AutoCloseable> opened = new ArrayList<>();
  private final Map<String, Engine> engines = new LinkedHashMap<>();
  private long burstFrom;
  private long burstTo;
  private long frozenAt;
  private JsonNode running;
  private Map<String, Double> metrics;

  private record Engine(Node node, WebhookReceiver chat, Map<String, Long> ids) {
    void submit(ConnectorJob job) {
      ids.put(job.name(), node.submit(job).accepted());
    }

    /** Returns the announced findings, each as its job's name and its type. */
    List<String> told() {
      List<String> told = new ArrayList<>();
      for (WebhookReceiver.Post post : chat.accepted()) {
        assertThat(post.json().get("type").asText()).as(post.body()).isEqualTo("job.lagging");
        JsonNode data = post.json().get("data");
        told.add(
            data.get("jobName").asText()
                + (post.body().contains("SOURCE_SILENT") ? " SOURCE_SILENT" : " LAGGING"));
      }
      return told;
    }

    JsonNode stored(String job) {
      return new StoredRuns(node.defaultArchive())
          .files().stream()
              .map(StoredRuns::unpack)
              .filter(run -> run.get("jobName").asText().equals(job))
              .findFirst()
              .orElseThrow();
    }
  }

  @BeforeAll
  void runTheStreams() throws Exception {
    assumeTrue(MySqlServer.isInstalled(), "MYSQL_BINARY is not set");
    launch("2.3.8", new NodeSpec().olderEngine());
    launch("2.3.13", new NodeSpec());
    Path folder = Build.newFolder("lag-sources");
    try (DatabaseServer mysql = MySqlServer.start(folder);
        KafkaBroker kafka = new KafkaBroker(Build.program("kafka"), folder)) {
      mysql.sql(
          """
          create table busy (id int auto_increment primary key);
          create table held like busy;
          create table old like busy;
          insert into old values %s;
          create event tick on schedule every 1 second do insert into busy values ();
          """
              .formatted(emptyRows(BURST)));
      each(engine -> engine.node.awaitReady());
      Engine newer = engines.get("2.3.13");
      Path messages =
          Files.write(
              folder.resolve("ids.json"),
              IntStream.range(0, MESSAGES).mapToObj(id -> "{\"id\":" + id + "}").toList());
      long filler =
          newer
              .node
              .submit(
                  new ConnectorJob(
                      "fill",
                      Plugin.jsonFile(messages, "id int"),
                      topic(kafka, Map.of("batch.size", "200"))))
              .accepted();
      each(
          engine -> {
            engine.submit(stream("busy", Plugin.mysqlCdc(mysql, "busy")));
            engine.submit(stream("held", Plugin.mysqlCdc(mysql, "held")));
            engine.submit(stream("old", Plugin.mysqlCdc(mysql, "old")));
          });
      newer.node.rest().awaitEnd(filler);
      each(
          engine -> {
            // The first fetches one small batch a second. The second fetches all at once.
            engine.submit(
                stream(
                    "topic",
                    consumer(
                        kafka,
                        Map.of(
                            "max.partition.fetch.bytes",
                            "200",
                            "fetch.min.bytes",
                            "100000",
                            "fetch.max.wait.ms",
                            "1000"))));
            engine.submit(stream("fetched", consumer(kafka, Map.of())));
          });
      await(
          "two readers of the binlog",
          engine -> engine.node.log().split("Connected to MySQL binlog").length > 2);

      burstFrom = System.currentTimeMillis();
      mysql.sql("insert into held values " + emptyRows(BURST));
      burstTo = System.currentTimeMillis();
      await(
          "the lag",
          engine ->
              engine
                  .told()
                  .containsAll(List.of("held LAGGING", "topic LAGGING", "fetched LAGGING")));
      running = new OpenApi().check(newer.node.rest(), "/archive/running", 200).json();
      metrics = Scrape.of(newer.node);
      kafka.stop();
      await("the end of the burst", engine -> rowsRead(engine, "held") == BURST);

      // The changes of another table show the readers that the database is only quiet.
      awaitBusyRows(6);
      mysql.freeze();
      frozenAt = System.currentTimeMillis();
      await(
          "the silence",
          engine ->
              engine.told().containsAll(List.of("busy SOURCE_SILENT", "topic SOURCE_SILENT")));
      mysql.thaw();
      awaitBusyRows(1);
      // A consumer that counts a connection to the dead broker keeps its last lag for 30 s.
      await(
          "the end of the topic's lag",
          engine -> !engine.node.rest().jobInfo(engine.ids.get("topic")).has("lagRecords"));
      each(engine -> engine.ids.values().forEach(engine.node.rest()::cancel));
      each(
          engine ->
              Wait.until(
                  "the archive",
                  () ->
                      new StoredRuns(engine.node.defaultArchive()).files().size()
                          == (engine.equals(newer) ? 6 : 5)));
    }
  }

  @AfterAll
  void stop() throws Exception {
    for (AutoCloseable one : opened) {
      one.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.3.8", "2.3.13"})
  void theLagFollowsTheDelayAndIsUnknownOnceNoChangeComes(String version) {
    JsonNode run = engines.get(version).stored("held");
    List<JsonNode> samples = run.at("/progress/samples").findParents("lagMs");

    assertThat(samples).hasSizeGreaterThan(3);
    for (JsonNode sample : samples) {
      // All changes were made at once, and the limit lets through ten a second after the first ten.
      long waited = (sample.get("read").asLong() - 2 * ROWS_A_SECOND) * 1000 / ROWS_A_SECOND;
      assertThat(sample.get("lagMs").asLong())
          .isBetween(waited, sample.get("timestamp").asLong() - burstFrom + 1000);
    }
    assertThat(run.has("lagMs")).isFalse();
    assertThat(run.get("lastCommitAt").asLong()).isGreaterThan(run.get("lastRowAt").asLong());
    assertThat(run.at("/history/stalls/0/since").asLong()).isGreaterThan(burstTo);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.3.8", "2.3.13"})
  void aFrozenDatabaseIsASilenceThatEndsWithTheNextRow(String version) {
    JsonNode stalls = engines.get(version).stored("busy").at("/history/stalls");

    assertThat(stalls.findValuesAsText("reason")).containsOnlyOnce("SOURCE_SILENT");
    JsonNode silence = stalls.findParents("usualGapMs").get(0);
    assertThat(silence.get("resumed").asBoolean()).isTrue();
    assertThat(silence.get("endedAt").asLong()).isGreaterThan(frozenAt);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.3.8", "2.3.13"})
  void kafkasLagIsWhatRemainsAndItsOutageIsNamed(String version) {
    JsonNode run = engines.get(version).stored("topic");

    for (JsonNode stream : List.of(run, engines.get(version).stored("fetched"))) {
      // A sample has the highest lag of its interval, and the last count.
      int slack = ROWS_A_SECOND * (2 + stream.at("/progress/intervalMs").asInt() / 1000);
      assertThat(stream.at("/progress/samples").findParents("lagRecords"))
          .hasSizeGreaterThan(3)
          .allSatisfy(
              sample ->
                  assertThat(sample.get("lagRecords").asInt() + sample.get("read").asInt())
                      .isBetween(MESSAGES - slack, MESSAGES + slack));
    }
    assertThat(run.has("lagRecords")).isFalse();
    assertThat(run.at("/history/stalls").findValuesAsText("reason")).contains("SOURCE_UNREACHABLE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.3.8", "2.3.13"})
  void aSlowFirstSnapshotAndAQuietTableRaiseNothing(String version) {
    Engine engine = engines.get(version);
    JsonNode run = engine.stored("old");

    assertThat(run.at("/rows/read").asInt()).isEqualTo(BURST);
    assertThat(run.findValues("lagMs")).isEmpty();
    assertThat(engine.told())
        .containsOnlyOnce("held LAGGING")
        .noneMatch(told -> told.startsWith("old"))
        .doesNotContain("held SOURCE_SILENT");
  }

  @Test
  void theRunningJobsAndTheMetricsShowIt() throws Exception {
    Map<String, Long> ids = engines.get("2.3.13").ids;
    Map<String, JsonNode> jobs = new HashMap<>();
    running.get("data").forEach(job -> jobs.put(job.get("jobName").asText(), job));

    assertThat(jobs.get("held").get("needsAttention").asBoolean()).isTrue();
    assertThat(jobs.get("held").at("/findings/0/message").asText())
        .startsWith("The stream has been more than 8 s behind its source for ");
    assertThat(jobs.get("topic").get("lagRecords").asInt()).isBetween(1, MESSAGES);
    assertThat(jobs.get("busy").get("lastRowAt").asLong()).isGreaterThan(burstTo);
    assertThat(metrics)
        .containsEntry("stream_lagging{job_id=" + ids.get("held") + "}", 1.0)
        .containsEntry("stream_source_silent{job_id=" + ids.get("held") + "}", 0.0)
        .containsKey("stream_lag_records{job_id=" + ids.get("topic") + "}")
        .doesNotContainKey("stream_lag_seconds{job_id=" + ids.get("old") + "}");
    assertThat(
            metrics.keySet().stream()
                .filter(key -> key.startsWith("stream_"))
                .map(key -> key.split("\\{")[0]))
        .hasSameElementsAs(streamMetricsIn("docs/operating.md"))
        .containsAll(streamMetricsIn("dist/src/monitoring/prometheus-rules.yml"));
    assertThat(Scrape.of(engines.get("2.3.13").node).keySet())
        .noneMatch(series -> series.startsWith("stream_"));
  }

  @Test
  void showAndThePageTellOfIt() throws IOException {
    Engine engine = engines.get("2.3.13");
    long id = engine.ids.get("held");

    new OpenApi().check(engine.node.rest(), "/job-info/" + id, 200);
    assertThat(Cli.packaged().run("show", id, "-a", engine.node.defaultArchive()).ok().out())
        .contains("Last row", "Last commit", "unknown; the highest was", "LAGGING");
    assumeTrue(JobPageText.isAvailable(), "No browser is installed");
    assertThat(
            JobPageText.of(
                engine.node.rest(), id, engine.node.home().getParent(), "#progress canvas"))
        .contains("behind its source", "Last commit", "Highest", "It fell behind");
  }

  private void launch(String version, NodeSpec spec) throws IOException {
    Cluster cluster = new Cluster("lag-" + version);
    opened.add(cluster);
    WebhookReceiver chat = new WebhookReceiver("json", "", Clock.systemUTC());
    opened.add(chat);
    spec.allConnectors()
        .asyncLoggers()
        .engine("classloader-cache-mode: true")
        .archive(
            "stuck-after: 6s\nmax-lag: 8s\nnotify: [{url: '%s', events: [failed, lagging]}]"
                .formatted(chat.url()));
    engines.put(version, new Engine(cluster.add(spec).launch(), chat, new HashMap<>()));
  }

  private static ConnectorJob stream(String name, Plugin source) {
    return new ConnectorJob(name, source, Plugin.console())
        .streaming()
        .env("read_limit.rows_per_second", ROWS_A_SECOND);
  }

  private static Plugin consumer(KafkaBroker kafka, Map<String, String> options) {
    return topic(kafka, options).with("start_mode", "earliest").schema("id int");
  }

  private static Plugin topic(KafkaBroker kafka, Map<String, String> options) {
    Map<String, String> all = new HashMap<>(KafkaBroker.login("\"" + KafkaBroker.PASSWORD + "\""));
    all.putAll(options);
    return Plugin.kafka(kafka, "ids").with("kafka.config", all);
  }

  private static List<String> streamMetricsIn(String file) throws Exception {
    return MetricsIT.allNamesIn(file).stream().filter(name -> name.startsWith("stream_")).toList();
  }

  private static String emptyRows(int count) {
    return String.join(",", Collections.nCopies(count, "()"));
  }

  private static long rowsRead(Engine engine, String job) {
    return engine
        .node
        .rest()
        .jobInfo(engine.ids.get(job))
        .at("/metrics/SourceReceivedCount")
        .asLong();
  }

  private void awaitBusyRows(int more) {
    Map<Node, Long> before = new HashMap<>();
    each(engine -> before.put(engine.node, rowsRead(engine, "busy")));
    await("more rows", engine -> rowsRead(engine, "busy") >= before.get(engine.node) + more);
  }

  private void each(Consumer<Engine> step) {
    engines.values().forEach(step);
  }

  /** It ends at once if a stream fails. */
  private void await(String what, Predicate<Engine> condition) {
    Wait.until(
        what,
        () -> {
          each(Engine::told);
          return engines.values().stream().allMatch(condition);
        });
  }
}
