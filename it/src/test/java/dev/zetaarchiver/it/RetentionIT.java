package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Rest;
import dev.zetaarchiver.it.harness.Wait;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Three engines that forget a job after a minute. They share the wait, and so one test. */
class RetentionIT {
  private static final long MINUTE = 60_000;

  @AutoClose private final Cluster limited = new Cluster("keep-a-while");
  @AutoClose private final Cluster zero = new Cluster("keep-zero");
  @AutoClose private final Cluster forever = new Cluster("keep-forever");

  @Test
  void jobOutlivesTheEnginesRecordByWhatTheRuleSays() {
    Finished kept = Finished.on(forever, "forever");
    Finished gone = Finished.on(zero, "0");
    long running = gone.node.submit(JobSpec.streaming("running")).id();
    Finished aWhile = Finished.on(limited, "30s");

    assertThat(kept.info().get("expiresAt").isNull()).isTrue();
    assertThat(gone.info().get("expiresAt").asLong()).isEqualTo(gone.finishTime + MINUTE);
    assertThat(aWhile.info().get("expiresAt").asLong())
        .isEqualTo(aWhile.finishTime + MINUTE + 30_000);

    aWhile.awaitServedFromTheArchive();
    aWhile.node.restart();

    gone.awaitGone(MINUTE);
    assertThat(gone.node.rest().failures(running).get("failures")).isEmpty();
    aWhile.awaitGone(MINUTE + 30_000);
    kept.awaitServedFromTheArchive();
    assertThat(new StoredRuns(kept.node.defaultArchive()).files(kept.id)).hasSize(1);
  }

  private record Finished(Node node, long id, long finishTime) {
    static Finished on(Cluster cluster, String keep) {
      Node node =
          cluster.start(
              new NodeSpec()
                  .engine("history-job-expire-minutes: 1")
                  .archive("keep-after-expiry: " + keep + "\nsweep-interval: 2s"));
      long id = node.run(JobSpec.recovering("nightly", Fault.of("once"))).id();
      JsonNode snapshot = new StoredRuns(node.defaultArchive()).only(id);
      return new Finished(node, id, snapshot.get("finishTime").asLong());
    }

    JsonNode info() {
      return node.rest().jobInfo(id);
    }

    /** Every answer on the way has the job, also while the engine's three maps expire. */
    void awaitServedFromTheArchive() {
      Wait.until(
          "the engine to forget " + id,
          () -> {
            JsonNode info = info();
            assertThat(info.path("jobName").asText()).isEqualTo("nightly");
            assertThat(page().get("total").asInt()).isEqualTo(1);
            return info.path("archived").asBoolean();
          });
      assertThat(node.rest().failures(id).at("/firstFailure/message").asText()).contains("once");
    }

    void awaitGone(long lifetime) {
      Rest rest = node.rest();
      rest.await("/job-info/" + id, info -> info.size() == 1);
      assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(finishTime + lifetime);
      assertThat(rest.get("/job-info/" + id + "/failures").status()).isEqualTo(404);
      assertThat(rest.json("/archive/jobs").get("data")).isEmpty();
      Wait.until("an empty list", () -> page().get("total").asInt() == 0);
      Wait.until("the sweep", () -> new StoredRuns(node.defaultArchive()).files().isEmpty());
    }

    private JsonNode page() {
      return node.rest().json("/finished-jobs?page=1");
    }
  }
}
