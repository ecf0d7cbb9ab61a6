package dev.zetaarchiver.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckpointRoutesTest extends FilterFixture {
  private static final JsonNode OVERVIEW =
      Runs.json(
          """
          {"jobId":"7","updatedAt":30,"pipelines":[
            {"pipelineId":1,"history":[
              {"pipelineId":1,"checkpoint":{"status":"FAILED","triggerTimestamp":30}},
              {"pipelineId":1,"checkpoint":{"status":"COMPLETED","triggerTimestamp":10}}]},
            {"pipelineId":2,"history":[
              {"pipelineId":2,"checkpoint":{"status":"COMPLETED","triggerTimestamp":20}}]}]}
          """);

  @BeforeEach
  void archiveARun() throws Exception {
    archived(Runs.finished(7, 1).withCheckpoints(OVERVIEW));
    startInEngine();
  }

  @Test
  void archiveAnswersOnceTheEngineHasNone() throws Exception {
    engine.remembers(Runs.finished(7, 1));

    assertThat(ok("/jobs/checkpoints/7")).isEqualTo(OVERVIEW);
    assertThat(get("/jobs/checkpoints/8").body()).isEqualTo("{\"jobId\":\"8\"}");
    assertThat(get("/jobs/checkpoints/history/8").body()).isEqualTo("[]");
  }

  @Test
  void historyIsSortedAndFilteredAsByTheEngine() throws Exception {
    assertThat(triggers("")).containsExactly("30", "20", "10");
    assertThat(triggers("?limit=1")).containsExactly("30");
    assertThat(triggers("?pipelineId=1")).containsExactly("30", "10");
    assertThat(triggers("?status=completed")).containsExactly("20", "10");
    refused(400, "/jobs/checkpoints/history/7?status=done");
    refused(400, "/jobs/checkpoints/history/7?limit=-1");
  }

  @Test
  void runningJobIsTheEnginesEvenBeforeItsFirstCheckpoint() throws Exception {
    engine.running(7, 2, 0);
    assertThat(get("/jobs/checkpoints/7").body()).isEqualTo(PASSED_ON);

    engine.checkpointed.add(7L);
    assertThat(get("/jobs/checkpoints/history/7?run=2").body()).isEqualTo(PASSED_ON);
    assertThat(ok("/jobs/checkpoints/7?run=1")).isEqualTo(OVERVIEW);
  }

  private List<String> triggers(String query) throws Exception {
    return ok("/jobs/checkpoints/history/7" + query).findValuesAsText("triggerTimestamp");
  }
}
