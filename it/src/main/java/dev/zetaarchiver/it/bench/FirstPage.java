package dev.zetaarchiver.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.model.RunSummary;
import dev.zetaarchiver.it.harness.Build;
import dev.zetaarchiver.it.harness.Job;
import dev.zetaarchiver.it.harness.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The list that the engine's web UI opens with, when the engine holds many finished jobs. */
final class FirstPage {
  static final String PATH = "/finished-jobs?page=1&rows=10";

  private FirstPage() {}

  static Predicate<JsonNode> listing(int jobs) {
    return page -> page.path("total").asInt() == jobs && page.path("data").size() == 10;
  }

  static List<Row> measure(Workspace work) throws Exception {
    GeneratedArchive archive = work.small();
    Path jobs = describe(work, archive);
    Path record = work.newFolder("record").resolve("job.ser");
    Predicate<JsonNode> right = listing(archive.jobs());
    double theirs;
    try (Engine engine = Engine.stock(work)) {
      Job original = engine.node().run(JobSpec.batch("original"));
      runOn(work, engine, "take", record, original.id());
      runOn(work, engine, "copy", record, jobs);
      theirs = Timing.median(2, 3, () -> engine.probe().time(PATH, right));
    }
    double ours;
    double unseen;
    try (Engine engine = Engine.archivingTo(work, archive.folder())) {
      // The agent's engine holds the same jobs in memory, as it would before they expire.
      runOn(work, engine, "copy", record, jobs);
      ours = Timing.median(20, 51, () -> engine.probe().time(PATH, right));
      AtomicInteger page = new AtomicInteger(1);
      int pages = Math.max(1, Math.min(51, archive.jobs() / 10 - 1));
      unseen =
          Timing.median(
              0,
              pages,
              () ->
                  engine
                      .probe()
                      .time(
                          "/finished-jobs?rows=10&page="
                              + Math.min(archive.jobs() / 10, page.incrementAndGet()),
                          right));
    }
    String measure = "First page of /finished-jobs, " + archive.size();
    return List.of(
        Row.of(measure, Unit.SECONDS, ours, "stock engine", theirs).timesFaster(200),
        Row.of("A page that nobody has asked for yet", Unit.SECONDS, unseen, "stock engine", theirs)
            .fasterWithoutTarget());
  }

  private static Path describe(Workspace work, GeneratedArchive archive) throws IOException {
    List<String> lines = new ArrayList<>();
    for (EncodedSnapshot job : archive.generator().encode(0, archive.jobs())) {
      RunSummary run = job.summary();
      lines.add(
          Stream.of(
                  run.jobId(),
                  run.jobName(),
                  run.jobStatus(),
                  run.createTime(),
                  // One job without a start time would make the stock engine's whole list fail.
                  Objects.requireNonNullElse(run.startTime(), run.finishTime()),
                  run.finishTime())
              .map(String::valueOf)
              .collect(Collectors.joining("\t")));
    }
    return Files.write(work.newFolder("jobs").resolve("jobs.tsv"), lines);
  }

  private static void runOn(Workspace work, Engine engine, String step, Path record, Object input)
      throws IOException {
    Programs.run(
        Programs.jdk(
            "java",
            "-Dhazelcast.client.config="
                + engine.node().config().resolveSibling("hazelcast-client.yaml"),
            "-cp",
            Build.engineJar(),
            Build.root().resolve("it/benchmark/FinishedJobs.java"),
            step,
            record,
            input),
        work.newLog(step));
  }
}
