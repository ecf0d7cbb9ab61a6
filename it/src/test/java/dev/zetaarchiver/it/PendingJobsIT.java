package dev.zetaarchiver.it;

import static dev.zetaarchiver.it.Answers.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.connector.Script;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.Job;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Rest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** An engine with two slots, enough for one job, makes other jobs wait. */
class PendingJobsIT {
  private static Cluster cluster;
  private static Node node;
  private static Rest rest;

  @BeforeAll
  static void start() {
    cluster = new Cluster("pending");
    node =
        cluster.start(
            new NodeSpec()
                .engine(
                    """
        job-schedule-strategy: WAIT
        slot-service:
          dynamic-slot: false
          slot-num: 2
        """));
    rest = node.rest();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void jobCanceledWhilePendingIsArchivedAndBreaksNoRoute() {
    long id = node.submit(JobSpec.batch("never ran").parallelism(5)).id();
    rest.awaitStatus(id, "PENDING");

    rest.cancel(id);
    rest.awaitArchived(id);

    assertThat(rest.jobInfo(id).get("jobStatus").asText()).isEqualTo("CANCELED");
    assertThat(rest.failures(id).get("failures")).isEmpty();
    assertThat(column(rest.json("/finished-jobs"), "jobName")).contains("never ran");
    assertThat(column(rest.json("/finished-jobs/CANCELED?page=1").get("data"), "jobName"))
        .contains("never ran");
    assertThat(new StoredRuns(node.defaultArchive()).only(id).get("startTime").isNull()).isTrue();
  }

  @Test
  void waitForSlotsIsRecorded() {
    Job first = node.submit(JobSpec.batch("first").pipelines(new Script().hold())).awaitAttempt(0);
    long second = node.submit(JobSpec.batch("second")).id();
    rest.awaitStatus(second, "PENDING");
    long pendingBy = System.currentTimeMillis();
    rest.await(
        "/job-info/" + second,
        info -> info.at("/diagnostics/generatedAt").asLong() > pendingBy + 1000);
    long pendingUntil = System.currentTimeMillis();

    first.controls().finish();

    JsonNode diagnostics = rest.awaitEnd(second).get("diagnostics");
    long lifetime =
        diagnostics.at("/stateTimestamps/FINISHED").asLong()
            - diagnostics.get("firstCreatedTimestamp").asLong();
    assertThat(diagnostics.get("resourceWaitMs").asLong())
        .isBetween(pendingUntil - pendingBy, lifetime);
  }
}
