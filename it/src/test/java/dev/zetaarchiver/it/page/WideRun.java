package dev.zetaarchiver.it.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * Widens the snapshot of a real crash loop to 200 pipelines, because the engine needs minutes to
 * run that many on two cores. The first 35 keep the loop, which makes 105 failures: the newest 100,
 * the first one, and four evicted.
 */
final class WideRun {
  static final long JOB_ID = 200;

  private static final int PIPELINES = 200;
  private static final int FAILING = 35;

  private WideRun() {}

  static JsonNode of(JsonNode crashLoop) {
    JsonNode real = crashLoop.required("history");
    ObjectNode wide = crashLoop.deepCopy();
    wide.put("jobId", Long.toString(JOB_ID)).put("jobName", "every table");
    ObjectNode history = wide.withObject("/history");

    ArrayNode pipelines = history.putArray("pipelines");
    ArrayNode attempts = history.putArray("attempts");
    for (int id = 1; id <= PIPELINES; id++) {
      ObjectNode pipeline = copy(real.at("/pipelines/0"), id);
      pipelines.add(
          id <= FAILING
              ? pipeline
              : pipeline.put("pipelineStatus", "FINISHED").put("restoreCount", 0));
      for (JsonNode attempt : real.required("attempts")) {
        if (id <= FAILING) {
          attempts.add(copy(attempt, id).put("suppressedCount", id == FAILING ? 7 : 0));
        } else if (attempt.path("attempt").asInt() == 0) {
          attempts.add(copy(attempt, id).put("endState", "FINISHED").put("failureCount", 0));
        }
      }
    }

    ArrayNode failures = history.putArray("failures");
    int sequence = FAILING * real.required("failures").size();
    history.put("totalFailures", sequence);
    for (JsonNode failure : real.required("failures")) {
      for (int id = FAILING; id >= 1; id--) {
        ObjectNode next =
            copy(failure, id).put("jobId", Long.toString(JOB_ID)).put("sequence", sequence--);
        history.set("firstFailure", next);
        if (failures.size() < 100) {
          failures.add(next);
        }
      }
    }
    return wide;
  }

  private static ObjectNode copy(JsonNode original, int pipelineId) {
    return original.<ObjectNode>deepCopy().put("pipelineId", pipelineId);
  }
}
