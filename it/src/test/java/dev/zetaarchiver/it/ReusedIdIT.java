package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Rest;
import org.junit.jupiter.api.Test;

class ReusedIdIT {
  @Test
  void newRunReplacesACachedOneAsSoonAsItIsSubmitted() {
    try (Cluster cluster = new Cluster("reused-id")) {
      Node node = cluster.start(new NodeSpec());
      long id = node.run(JobSpec.failing("old", Fault.of("old"))).id();
      Rest rest = node.restart().rest();
      // A node's first submission is so slow that the caches would lapse by themselves.
      node.run(JobSpec.batch("warm-up"));
      JsonNode old = rest.failures(id);
      assertThat(rest.failures(id)).isEqualTo(old);

      node.submit(JobSpec.streaming("new").id(id));

      JsonNode next = rest.failures(id);
      assertThat(next.get("runId").asLong()).isGreaterThan(old.get("runId").asLong());
      assertThat(next.get("failures")).isEmpty();
    }
  }
}
