package dev.zetaarchiver.internal.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.ArchiveStoreContract;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.localstack.LocalStackContainer;

@EnabledIf(value = "dockerIsAvailable", disabledReason = "Docker is not available")
final class LocalStackContractTest extends ArchiveStoreContract {
  @AutoClose private static LocalStackContainer localStack;

  // Testcontainers' own search takes seconds and logs errors where there is plainly no Docker.
  static boolean dockerIsAvailable() {
    boolean installed =
        System.getenv("DOCKER_HOST") != null
            || Files.exists(Path.of("/var/run/docker.sock"))
            || Files.exists(Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"));
    return installed && DockerClientFactory.instance().isDockerAvailable();
  }

  @BeforeAll
  static void start() throws Exception {
    localStack = new LocalStackContainer("localstack/localstack:4.9.2").withServices("s3");
    localStack.withEnv("DISABLE_EVENTS", "1").start();
    assertThat(localStack.execInContainer("awslocal", "s3", "mb", "s3://history").getExitCode())
        .isZero();
  }

  @Override
  protected ArchiveStore open(String root) {
    return new S3StoreProvider()
        .open(
            URI.create("s3://history/" + root),
            Map.of(
                "endpoint", localStack.getEndpoint().toString(),
                "region", localStack.getRegion(),
                "path-style-access", "true",
                "access-key", localStack.getAccessKey(),
                "secret-key", localStack.getSecretKey()));
  }
}
