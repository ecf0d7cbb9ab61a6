package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Ports;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WrongSettingIT {
  private final Cluster cluster = new Cluster("settings");

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aWrongValueStopsTheNodeWithKeyValueAndFix() {
    assertThat(refusal("keep-after-expiry: 30"))
        .contains("history-archive.keep-after-expiry is \"30\"", "Add a unit", "30d");
  }

  @Test
  void aMistypedOptionStopsTheNodeWithASuggestionAndWithoutTheSecret() {
    assertThat(
            refusal(
                """
                uri: s3://history/a
                options:
                  endpoint: http://127.0.0.1:%d
                  region: us-east-1
                  secert-key: hunter2
                """
                    .formatted(Ports.reserve())))
        .contains("secert-key", "Did you mean secret-key?")
        .doesNotContain("hunter2");
  }

  @Test
  void theMendedFileWorksWithAVariableAByteOrderMarkAndWindowsLineEnds() {
    Path archive = cluster.folder().resolve("my archive");
    Node node =
        cluster.start(
            new NodeSpec()
                .jvm("-Darchive.dir=" + archive, "-Dminutes=5")
                .engine("history-job-expire-minutes: ${minutes}")
                .archive("URI: \"${archive.dir}/\"\nKeep_After_Expiry: 2 Days")
                .editYaml(yaml -> "\uFEFF" + yaml.replace("\n", "\r\n")));
    node.rest().awaitArchived(node.run(JobSpec.batch("typed")).id());
    assertThat(archive.resolve("archive.json")).content().contains("300000", "172800000");
  }

  private String refusal(String settings) {
    Node node = cluster.add(new NodeSpec().archive(settings)).launch();
    assertThat(node.process().awaitExit()).isNotZero();
    return node.log();
  }
}
