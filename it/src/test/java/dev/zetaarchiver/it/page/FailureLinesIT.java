package dev.zetaarchiver.it.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.connector.Script;
import dev.zetaarchiver.it.connector.Stall;
import dev.zetaarchiver.it.harness.Build;
import dev.zetaarchiver.it.harness.Cli;
import dev.zetaarchiver.it.harness.Job;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Rest;
import dev.zetaarchiver.it.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The button on a failure marks that failure's own log line or none, and a hang its own frame. */
@NeedsBrowser
@Tag("slow")
class FailureLinesIT {
  private static final int PIPELINES = 4;
  private static final int ATTEMPTS = 2;
  private static final String THROWN = "Exception in";
  private static final String REPORTED = "end with state FAILED";

  @RegisterExtension
  static final PageEngine ENGINE =
      new PageEngine(new NodeSpec().archive("logs: {max-size: 512KiB}\nstuck-after: 2s"));

  private static Browser browser;
  private static Rest rest;

  /** Its pipelines fail together, with the same exception at every attempt. */
  private static long together;

  @BeforeAll
  static void failTogether() {
    browser = ENGINE.browser();
    rest = ENGINE.node().rest();
    Fault same = Fault.of("the same for all");
    Script script = new Script().failOnSignal(0, same).failOnSignal(1, same);
    Job job =
        ENGINE.node().submit(JobSpec.batch("together").pipelines(PIPELINES, script).retries(1));
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      ENGINE.failWhenRunning(job, attempt);
    }
    together = job.id();
    rest.awaitArchived(together);
  }

  @Test
  void eachFailureOfPipelinesThatFailTogetherMarksTheLineOfItsPipelineAndAttempt() {
    List<JsonNode> failures = failures(together, "WORKER");
    assertThat(failures).hasSize(PIPELINES * ATTEMPTS);
    JsonNode lines = lines(together);
    ENGINE.openJob(together);

    for (JsonNode failure : failures) {
      assertMarks(failure, lineOf(failure, lines, THROWN));
    }
  }

  @Test
  void failureWhoseLinesWereDroppedMarksNoOtherAndSaysSo() throws IOException {
    JsonNode lost = failures(together, "WORKER").get(0);
    JsonNode halfLost = failures(together, "WORKER").get(1);
    long id =
        importWithLog(
            1,
            lines -> {
              lines.remove(lineOf(lost, lines, THROWN));
              lines.remove(lineOf(lost, lines, REPORTED));
              lines.remove(lineOf(halfLost, lines, THROWN));
            });
    ENGINE.openJob(id);

    assertMarks(halfLost, lineOf(halfLost, lines(id), REPORTED));
    assertMarksNone(lost);
  }

  @Test
  void workerWhoseClockIsBehindDoesNotLendAFailureTheLineOfTheNextAttempt() throws IOException {
    JsonNode first = rest.failures(together).get("firstFailure");
    long id =
        importWithLog(
            2,
            lines -> {
              int thrown = lineOf(first, lines, THROWN);
              ((ObjectNode) lines.get(linesOf(first, lines, THROWN).get(1)))
                  .put("node", "127.0.0.2:5801")
                  .set("timestamp", lines.remove(thrown).get("timestamp"));
            });
    ENGINE.openJob(id);

    assertMarks(first, lineOf(first, lines(id), REPORTED));
  }

  @Test
  void checkpointsThatExpireTogetherEachMarkTheLineOfTheirPipeline() {
    // Without a restore, the first pipeline to expire would have the other cancelled.
    JobSpec spec = JobSpec.streaming("expiring").pipelines(2, new Script()).retries(1);
    Job job = ENGINE.node().submit(spec.checkpointEveryMillis(200).env("checkpoint.timeout", 3000));
    job.pipelines().forEach(pipeline -> pipeline.stall(Stall.CHECKPOINT));
    rest.awaitArchived(job.id());
    ENGINE.openJob(job.id());

    assertThat(failures(job.id(), "CHECKPOINT"))
        .filteredOn(failure -> failure.get("attempt").asInt() == 0)
        .hasSize(2)
        .allSatisfy(
            failure ->
                assertMarksText(
                    failure,
                    "[(%s/2)] checkpoint have error".formatted(failure.get("pipelineId"))));
  }

  @Test
  void refusedDeployMarksTheLineOfItsTaskGroup() {
    Script script = new Script().failOnSignal(0, Fault.of("first"));
    Job job = ENGINE.node().submit(JobSpec.streaming("refused").pipelines(script).retries(1));
    job.awaitAttempt(0).controls().refuseDeploys(true);
    ENGINE.failWhenRunning(job, 0);
    rest.awaitArchived(job.id());
    ENGINE.openJob(job.id());

    assertThat(failures(job.id(), "DEPLOY"))
        .isNotEmpty()
        .allSatisfy(failure -> assertMarksText(failure, place(failure) + "] " + REPORTED))
        .allSatisfy(failure -> assertMarksText(failure, "this worker refuses the deploy"));
  }

  @Test
  void lostNodeMarksTheMastersLineOfEachTaskGroup() {
    Node worker =
        ENGINE.start(
            new NodeSpec()
                .worker()
                .editHazelcast(
                    yaml ->
                        yaml.replace(
                            "hazelcast:\n",
                            "hazelcast:\n  member-attributes:\n    rack: {type: string, value: doomed}\n")));
    JobSpec spec = JobSpec.streaming("orphan").env("tag_filter", Map.of("rack", "doomed"));
    Job job = ENGINE.node().submit(spec);
    ENGINE.awaitRunning(job, 0);
    worker.kill();
    rest.awaitArchived(job.id());
    JsonNode lines = lines(job.id());
    ENGINE.openJob(job.id());

    // The engine logs no failure for a group that it is already cancelling because of the first.
    Map<Boolean, List<JsonNode>> byHasLine =
        failures(job.id(), "NODE_LOSS").stream()
            .collect(Collectors.partitioningBy(one -> !linesOf(one, lines, REPORTED).isEmpty()));
    assertThat(byHasLine.get(true))
        .isNotEmpty()
        .allSatisfy(failure -> assertMarks(failure, lineOf(failure, lines, REPORTED)));
    byHasLine.get(false).forEach(FailureLinesIT::assertMarksNone);
  }

  @Test
  void jobWithoutSlotsMarksTheRefusal() {
    long id = ENGINE.archive(JobSpec.batch("homeless").unschedulable());
    ENGINE.openJob(id);

    assertMarksText(rest.failures(id).get("firstFailure"), "resources is not enough");
  }

  @Test
  void jobThatHangsInAnInnerClassIsShownAtItsRealFrame() {
    Job job = ENGINE.node().submit(JobSpec.streaming("nested").env("checkpoint.timeout", 600_000));
    ENGINE.awaitRunning(job, 0);
    ENGINE.node().rest().awaitStatus(job.id(), "RUNNING");
    job.controls().stall(Stall.INNER_CLASS);
    ENGINE.node().rest().savepoint(job.id());
    ENGINE.openJob(job.id());

    browser.awaitText("#findings", "waiting at scripted.Latch$Waiter.waitWhileExists(");
    browser.awaitText("#thread-dumps pre", "scripted.Latch.access$");
    assertThat(browser.text(".dump-frame")).contains("waitWhileExists(").doesNotContain("access$");
    job.controls().resume(Stall.INNER_CLASS);
    ENGINE.node().rest().awaitArchived(job.id());
  }

  /** Imports {@link #together} under another id, with an edited log. */
  private static long importWithLog(long id, Consumer<ArrayNode> edit) throws IOException {
    Path archive = ENGINE.node().defaultArchive();
    String stored = Cli.packaged().run("show", together, "--json", "--archive", archive).ok().out();
    JsonNode run = Rest.parse(stored.replace(Long.toString(together), Long.toString(id)));
    edit.accept(run.withArray("/logs/lines"));
    Path file = Files.writeString(Build.newFolder("edited").resolve("run.jsonl"), run.toString());
    Cli.packaged().run("import", "--archive", archive, file).ok();
    return id;
  }

  private static List<JsonNode> failures(long id, String source) {
    return rest.failures(id).get("failures").findParents("source").stream()
        .filter(failure -> failure.get("source").asText().equals(source))
        .toList();
  }

  private static JsonNode lines(long id) {
    return rest.json("/job-info/" + id + "/logs").get("lines");
  }

  /** Counts the lines, where the page goes by their times: every attempt logs one of a kind. */
  private static int lineOf(JsonNode failure, JsonNode lines, String words) {
    return linesOf(failure, lines, words).get(failure.get("attempt").asInt());
  }

  private static List<Integer> linesOf(JsonNode failure, JsonNode lines, String words) {
    return IntStream.range(0, lines.size())
        .filter(i -> lines.get(i).toString().contains(place(failure)))
        .filter(i -> lines.get(i).get("message").asText().contains(words))
        .boxed()
        .toList();
  }

  private static String place(JsonNode failure) {
    return "pipelineId=%s, taskGroupId=%s}"
        .formatted(failure.get("pipelineId"), failure.get("taskGroupId").asText());
  }

  private static void assertMarks(JsonNode failure, int line) {
    askForLine(failure);
    Wait.until("line " + line + " is marked", FailureLinesIT::markedLine, marked -> marked == line);
  }

  private static void assertMarksNone(JsonNode failure) {
    askForLine(failure);
    browser.awaitText("#log-hint", "not kept");
    assertThat(markedLine()).isEqualTo(-1);
  }

  private static void assertMarksText(JsonNode failure, String text) {
    askForLine(failure);
    browser.awaitText(".log-lines [aria-current]", text);
  }

  /** By script, since most cards are folded away. */
  private static void askForLine(JsonNode failure) {
    String button = "#failure-" + failure.get("sequence") + " .failure-log";
    browser.awaitPresent(button);
    browser.evaluate("document.querySelector('" + button + "').click() ?? true");
  }

  private static int markedLine() {
    return (int)
        browser.number(
            "[...document.querySelectorAll('.log-lines > li')].findIndex(li => li.ariaCurrent)");
  }
}
