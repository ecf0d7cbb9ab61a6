package dev.zetaarchiver.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

class HealthRouteTest extends FilterFixture {
  @Test
  void withoutAnEngineHealthNamesTheArchive() throws Exception {
    archived(Runs.finished(1, 1));
    startAlone();

    JsonNode health = ok("/archive/health");

    assertThat(health.get("status").asText()).isEqualTo("well");
    assertThat(health.get("problems")).isEmpty();
    assertThat(health.get("engine").asBoolean()).isFalse();
    assertThat(health.get("archiveId").asText())
        .isEqualTo(archive.info().orElseThrow().archiveId());
    assertThat(health.at("/backend/location").asText()).contains(root.getFileName().toString());
  }

  @Test
  void archiveThatHasVanishedUnderAServerIsDown() throws Exception {
    startAlone();

    assertThat(ok("/archive/health").at("/problems/0").asText()).contains("no archive at");
  }

  @Test
  void outageShowsBeforeAnyOtherCallHasFailed() throws Exception {
    store.goDown();
    startInEngine();

    JsonNode health = ok("/archive/health");

    assertThat(health.get("status").asText()).isEqualTo("down");
    assertThat(health.at("/backend/state").asText()).isEqualTo("UNAVAILABLE");
    assertThat(health.at("/problems/0").asText()).contains("connection refused");
    assertThat(health.at("/retention/engineExpiryMs").asLong()).isEqualTo(86_400_000);
  }

  @Test
  void everythingWrongWithTheNodeBecomesASentence() throws Exception {
    engine.health =
        (ObjectNode)
            Runs.json(
                """
                {"status":"behind","summary":"Three snapshots wait.","drops":{"events":5,"snapshots":2},
                 "missingHooks":["job-end"],"warnings":["Nodes see different archives."]}
                """);
    startInEngine();

    assertThat(ok("/archive/health").get("problems"))
        .extracting(JsonNode::asText)
        .satisfiesExactly(
            problem -> assertThat(problem).isEqualTo("Three snapshots wait."),
            problem -> assertThat(problem).contains("lost", "2"),
            problem -> assertThat(problem).contains("dropped", "5"),
            problem -> assertThat(problem).contains("job-end"),
            problem -> assertThat(problem).isEqualTo("Nodes see different archives."));
  }
}
