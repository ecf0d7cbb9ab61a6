package dev.zetaarchiver.it.bench;

import dev.zetaarchiver.it.harness.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Flink's HistoryServer, with archives that Flink itself wrote. */
final class Flink {
  static final String NAME = "Flink 2.3 HistoryServer";

  private final Workspace work;

  Flink(Workspace work) {
    this.work = work;
  }

  /** The archive of a small failed job, named by the job's id. */
  Path failedJob() throws IOException {
    String libraries = Libraries.of(work, "flink");
    Path folder =
        work.kept(
            "flink-job",
            job -> {
              Path classes = job.resolve("classes");
              Path source = Libraries.sources("flink").resolve("FailingJob.java");
              Programs.run(
                  Programs.jdk("javac", "-proc:none", "-cp", libraries, "-d", classes, source),
                  work.newLog("flink-javac"));
              Programs.run(
                  Programs.jdk(
                      "java",
                      "-cp",
                      libraries + File.pathSeparator + classes,
                      "FailingJob",
                      job.resolve("archive"),
                      SmallFailedJob.ATTEMPTS - 1),
                  work.newLog("flink-job"));
            });
    try (Stream<Path> files = Files.walk(folder.resolve("archive"))) {
      return files
          .filter(file -> folderName(file).equals("jobs"))
          .findFirst()
          .orElseThrow(() -> new IllegalStateException("Flink archived no job in " + folder));
    }
  }

  /** An archive folder with copies of {@link #failedJob} under the ids of {@link #id}. */
  Path copies(int jobs) throws IOException {
    Path original = failedJob();
    String text = Files.readString(original);
    return work.kept(
        "flink-" + jobs,
        folder -> {
          for (int i = 0; i < jobs; i++) {
            Files.writeString(
                folder.resolve(id(i)), text.replace(original.getFileName().toString(), id(i)));
          }
        });
  }

  static String id(int copy) {
    SplittableRandom random = new SplittableRandom(copy);
    return "%016x%016x".formatted(random.nextLong(), random.nextLong());
  }

  /** Starts a server and waits until it lists every job. */
  Server serve(int jobs) throws IOException, InterruptedException {
    Path home = work.newFolder("flink");
    int port = Ports.reserve();
    Files.writeString(
        home.resolve("config.yaml"),
        """
        historyserver.archive.fs.dir: %s
        historyserver.web.address: 127.0.0.1
        historyserver.web.port: %d
        historyserver.web.tmpdir: %s
        """
            .formatted(copies(jobs).toUri(), port, home.resolve("web")));
    ProcessBuilder command =
        Programs.jdk(
            "java",
            "-cp",
            Libraries.of(work, "flink"),
            "org.apache.flink.runtime.webmonitor.history.HistoryServer",
            "--configDir",
            home);
    return Server.start(
        command,
        home.resolve("server.log"),
        port,
        "/jobs/overview",
        listing -> listing.path("jobs").size() == jobs,
        () -> work.delete(home.resolve("web")));
  }

  private static String folderName(Path file) {
    return Objects.requireNonNull(file.getParent()).getFileName().toString();
  }
}
