package dev.zetaarchiver.it;

import static dev.zetaarchiver.it.Answers.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.harness.Build;
import dev.zetaarchiver.it.harness.Child;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.Job;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Wait;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On an engine that lacks some hooked methods, jobs run and the rest is still recorded. */
class OtherEnginesIT {
  private final Cluster cluster = new Cluster("other-engines");

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void release238RunsAndArchivesWithOneLineAboutItsMissingHooks() {
    Path starter = Build.program("seatunnel-starter-2.3.8.jar");
    Node server = cluster.add(new NodeSpec().engineJar(starter)).launch();
    server.awaitLog("received new worker register");

    Child client =
        cluster
            .add(new NodeSpec().engineJar(starter).withoutAgent())
            .runClient(JobSpec.recovering("older", Fault.of("once")));

    assertThat(client.awaitExit()).as(client.outFile().toString()).isZero();
    StoredRuns stored = new StoredRuns(server.defaultArchive());
    JsonNode snapshot =
        StoredRuns.unpack(
            Wait.until("a snapshot", stored::files, files -> !files.isEmpty()).get(0));
    assertThat(snapshot.get("jobStatus").asText()).isEqualTo("FINISHED");
    assertThat(snapshot.at("/history/firstFailure/message").asText()).contains("once");
    assertThat(server.log().lines().filter(line -> line.contains("no place for these hooks")))
        .singleElement()
        .asString()
        .contains("rest");
  }

  /** Release 2.3.8 has no web server, so a 2.3.13 with one method renamed stands in for it. */
  @Test
  void healthNamesAHookWhoseMethodIsGone() throws IOException {
    Path patch =
        EnginePatch.rename(
            "dag/physical/PhysicalPlan", "updateStateTimestamps", "recordStateTimestamps");
    Node node = cluster.start(new NodeSpec().classPath(patch));

    Job job = node.run(JobSpec.recovering("renamed", Fault.of("once")));

    assertThat(rows(node.rest().health().get("missingHooks")))
        .map(JsonNode::asText)
        .containsExactly("job-state");
    JsonNode snapshot = new StoredRuns(node.defaultArchive()).only(job.id());
    assertThat(snapshot.get("jobStatus").asText()).isEqualTo("FINISHED");
    assertThat(snapshot.at("/history/firstFailure/message").asText()).contains("once");
  }
}
