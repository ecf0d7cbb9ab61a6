package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.zetaarchiver.it.harness.Child;
import dev.zetaarchiver.it.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real file system of 1 MiB. A child process mounts it in a namespace of its own, so it needs no
 * privilege and leaves nothing behind. Others reach it through that process's /proc entry.
 */
final class SmallDisk implements AutoCloseable {
  private static final int BYTES = 1 << 20;

  private final Child holder;
  private final Path root;

  /** Skips the test where the system has no user namespaces. */
  SmallDisk(Path mountPoint) throws IOException {
    Files.createDirectories(mountPoint);
    String mount = "mount -t tmpfs -o size=" + BYTES + " tmpfs \"$0\" && echo ready && exec cat";
    holder =
        Child.start(
            new ProcessBuilder("env", "unshare", "-rm", "sh", "-c", mount, mountPoint.toString()),
            Path.of(mountPoint + ".log"));
    Wait.until("the mount", () -> !holder.isAlive() || holder.out().contains("ready"));
    assumeTrue(holder.isAlive(), () -> "Cannot mount a small file system: " + holder.out());
    root = Path.of("/proc/" + holder.pid() + "/root" + mountPoint);
  }

  Path folder() {
    return root.resolve("data");
  }

  void fill() {
    assertThatIOException()
        .isThrownBy(() -> Files.write(root.resolve("filler"), new byte[2 * BYTES]));
  }

  void free() throws IOException {
    Files.delete(root.resolve("filler"));
  }

  /** The names of the files in {@link #folder}, at any depth. */
  List<String> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder())) {
      return files.filter(Files::isRegularFile).map(file -> file.getFileName().toString()).toList();
    }
  }

  @Override
  public void close() {
    holder.close();
  }
}
