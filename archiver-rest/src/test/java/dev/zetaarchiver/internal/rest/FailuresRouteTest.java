package dev.zetaarchiver.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailuresRouteTest extends FilterFixture {
  @Test
  void limitKeepsTheNewestAndLeavesTheTotalAndTheFirst() throws Exception {
    archived(Runs.failed(7, 1, 3));
    startAlone();

    JsonNode body = ok("/job-info/7/failures?limit=2");

    assertThat(column(body.get("failures"), "message")).containsExactly("failure 2", "failure 1");
    assertThat(column(body.get("attempts"), "attempt")).containsExactly("2", "1", "0");
    assertThat(body.at("/attempts/0/attemptEndedAt").asLong()).isEqualTo(Runs.T0 + 3);
    assertThat(body.get("totalFailures").asInt()).isEqualTo(3);
    assertThat(body.at("/firstFailure/message").asText()).isEqualTo("failure 0");
    assertThat(ok("/job-info/7/failures?limit=99999999999999999999").get("failures")).hasSize(3);
  }

  @Test
  void limitThatIsNotPositiveIsRefused() throws Exception {
    archived(Runs.failed(7, 1, 1));
    startAlone();

    for (String limit : List.of("0", "-1", "ten", "1.5")) {
      assertThat(refused(400, "/job-info/7/failures?limit=" + limit)).contains("limit", limit);
    }
  }

  @Test
  void unknownHistoryIsNotTheSameAsNoFailures() throws Exception {
    archived(Runs.finished(1, 1), Runs.finished(2, 2).withHistory(null));
    startAlone();

    JsonNode clean = ok("/job-info/1/failures");
    JsonNode imported = ok("/job-info/2/failures");

    assertThat(clean.get("historyKnown").asBoolean()).isTrue();
    assertThat(clean.get("failures").toString()).isEqualTo("[]");
    assertThat(imported.get("historyKnown").asBoolean()).isFalse();
    assertThat(imported.get("failures").isNull()).isTrue();
    assertThat(imported.get("totalFailures").isNull()).isTrue();
    assertThat(ok("/job-info/2").get("diagnostics").has("totalPipelineRestoreCount")).isFalse();
  }

  @Test
  void runningJobsNextFailureShowsAtOnce() throws Exception {
    engine.running(7, 1, 1);
    startInEngine();
    assertThat(ok("/job-info/7/failures").get("failures")).hasSize(1);

    engine.running(7, 1, 2);

    assertThat(ok("/job-info/7/failures").get("failures")).hasSize(2);
  }

  @Test
  void runningAndArchivedRunsAnswerAlike() throws Exception {
    archived(Runs.failed(7, 1, 2));
    engine.running(7, 2, 2);
    startInEngine();

    ObjectNode running = (ObjectNode) ok("/job-info/7/failures");

    assertThat(running.put("runId", "1")).isEqualTo(ok("/job-info/7/failures?run=1"));
  }
}
