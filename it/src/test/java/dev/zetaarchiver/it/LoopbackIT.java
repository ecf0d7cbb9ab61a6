package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LoopbackIT {
  @Test
  void testEngineListensOnLoopbackOnly() throws Exception {
    try (Cluster cluster = new Cluster("loopback")) {
      Node node = cluster.start(new NodeSpec().withoutAgent());

      assertThat(Listeners.of(node.process().pid()))
          .containsExactlyInAnyOrder(node.address(), "127.0.0.1:" + node.httpPort());
    }
  }
}
