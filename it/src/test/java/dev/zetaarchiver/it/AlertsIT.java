package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.harness.Build;
import dev.zetaarchiver.it.harness.Child;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.ConnectorJob;
import dev.zetaarchiver.it.harness.DatabaseServer;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Plugin;
import dev.zetaarchiver.it.harness.Ports;
import dev.zetaarchiver.it.harness.PostgresServer;
import dev.zetaarchiver.it.harness.Rest;
import dev.zetaarchiver.it.harness.Wait;
import dev.zetaarchiver.it.harness.WebhookReceiver;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** A real JDBC job whose password has become wrong, as Prometheus and a chat see it. */
@Tag("slow")
@EnabledIfEnvironmentVariable(named = "PROMETHEUS_BINARY", matches = ".+")
@EnabledIf(
    value = "dev.zetaarchiver.it.harness.PostgresServer#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class AlertsIT {
  private static final Path MONITORING = Build.root().resolve("dist/src/monitoring");

  private final int port = Ports.reserve();
  private final Rest prometheus = new Rest("http://127.0.0.1:" + port);

  @Test
  void oneShortJobWithAWrongPasswordFiresTheShippedRuleAndTheChatSaysWhy() throws Exception {
    try (Cluster cluster = new Cluster("alerts");
        WebhookReceiver slack = new WebhookReceiver("slack", "", Clock.systemUTC());
        WebhookReceiver json = new WebhookReceiver("json", "", Clock.systemUTC())) {
      String settings =
          """
          public-url: https://seatunnel.example
          notify:
            - {url: '${env:OPS_WEBHOOK}', format: slack}
            - {url: '%s', events: [failed, new-cause, recovered]}
          """
              .formatted(json.url());
      Node node =
          cluster
              .add(
                  new NodeSpec().realConnectors().archive(settings).env("OPS_WEBHOOK", slack.url()))
              .launch();
      try (DatabaseServer postgres = PostgresServer.start(cluster.folder());
          Child server = startPrometheus(cluster.folder(), node.awaitReady())) {
        postgres.sql("create table orders (id int);");
        Plugin source = Plugin.twoIds(cluster.folder());
        Plugin sink = Plugin.jdbc(postgres).with("query", "insert into orders values (?)");
        node.rest().awaitArchived(node.submit(new ConnectorJob("orders", source, sink)).accepted());
        Wait.until(
            "a scrape in " + server.outFile(),
            () -> !query("zeta_archiver_runs_total{kind='AUTH'} == 0").isEmpty());
        // The states are unknown at the first scrape, so that rule may be pending.
        JsonNode early = prometheus.json("/api/v1/alerts");
        assertThat(early.findValuesAsText("alertname")).isSubsetOf("SeriesStatesUnknown");
        assertThat(early.findValuesAsText("state")).isSubsetOf("pending");
        prometheus.await("/api/v1/alerts", answer -> answer.requiredAt("/data/alerts").isEmpty());

        Plugin wrong = sink.with("password", RealJobs.WRONG_PASSWORD).with("user", "night_shift");
        long failed = node.submit(new ConnectorJob("orders", source, wrong)).accepted();
        JsonNode alerts =
            prometheus.await(
                "/api/v1/alerts", answer -> answer.findValuesAsText("state").contains("firing"));
        assertThat(alerts.findValuesAsText("alertname"))
            .containsExactly("JobRefusedByItsSourceOrSink");
        node.rest().awaitArchived(failed);
        Wait.until(
            "the state",
            () ->
                !query(
                        "zeta_archiver_series_state{job_name='orders', state='FAILING', recurring='true'}")
                    .isEmpty());
        Wait.until(
            "the count", () -> !query("zeta_archiver_runs_total{kind='AUTH'} == 1").isEmpty());
        assertThat(prometheus.json("/api/v1/rules").findValuesAsText("health"))
            .isNotEmpty()
            .doesNotContain("err");

        Wait.until("the chat message", () -> !slack.accepted().isEmpty());

        assertThat(slack.texts().get(0))
            .contains(
                "SeaTunnel: orders failed",
                "password authentication failed",
                "This cause is new.",
                "Changed since the last good run",
                "user: " + DatabaseServer.USER + " → night_shift",
                "Kind: AUTH · Side: SINK · Connector: Jdbc",
                "https://seatunnel.example/archive/#/jobs/" + failed)
            .doesNotContain(RealJobs.WRONG_PASSWORD);

        node.submit(
            new ConnectorJob(
                "orders",
                source,
                sink.with("password", DatabaseServer.PASSWORD).with("user", DatabaseServer.USER)));
        node.submit(new ConnectorJob("no such plugin", Plugin.named("Kafka"), Plugin.console()));
        Wait.untilAsserted(
            () ->
                assertThat(
                        json.accepted().stream()
                            .map(
                                post ->
                                    post.json().get("type").asText()
                                        + " "
                                        + post.json().at("/data/jobName").asText()))
                    .containsExactlyInAnyOrder(
                        "job.failed orders",
                        "job.new_cause orders",
                        "job.recovered orders",
                        "job.failed no such plugin",
                        "job.new_cause no such plugin"));
        assertThat(node.log() + node.rest().health() + node.rest().get("/metrics").body())
            .doesNotContain(WebhookReceiver.TOKEN);
        everyPanelHasItsSeries();
      }
    }
  }

  private void everyPanelHasItsSeries() throws IOException {
    List<String> queries =
        Rest.parse(Files.readString(MONITORING.resolve("grafana-dashboard.json")))
            .findValuesAsText("expr");
    assertThat(queries).isNotEmpty();
    for (String query : queries) {
      JsonNode result = query(query.replace("$job", ".+").replaceAll("\\$__\\w+", "5m"));
      assertThat(result.isEmpty()).as(query).isEqualTo(query.contains("pipeline_restores_total"));
    }
  }

  private JsonNode query(String expression) {
    return prometheus
        .json("/api/v1/query?query=" + URLEncoder.encode(expression, StandardCharsets.UTF_8))
        .at("/data/result");
  }

  private Child startPrometheus(Path folder, Node node) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            """
            global: {scrape_interval: 5s, evaluation_interval: 1s}
            rule_files: ['%s']
            scrape_configs:
              - {job_name: seatunnel, static_configs: [{targets: ['127.0.0.1:%d']}]}
            """
                .formatted(MONITORING.resolve("prometheus-rules.yml"), node.httpPort()));
    Child server =
        Child.start(
            new ProcessBuilder(
                System.getenv("PROMETHEUS_BINARY"),
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("prometheus"),
                "--web.listen-address=127.0.0.1:" + port),
            folder.resolve("prometheus.log"));
    Wait.until("start of " + server.outFile(), () -> prometheus.get("/-/ready").status() == 200);
    return server;
  }
}
