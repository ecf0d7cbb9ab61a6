package dev.zetaarchiver.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.zetaarchiver.it.harness.Build;
import dev.zetaarchiver.it.harness.Rest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * docs/openapi.yaml as a check on responses. It is stricter than the description: a field that is
 * not described is an error too.
 */
final class OpenApi {
  private final JsonNode description;
  private final SchemaRegistry registry =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private final Set<String> unchecked = new TreeSet<>();

  OpenApi() throws IOException {
    description = new YAMLMapper().readTree(Build.root().resolve("docs/openapi.yaml").toFile());
    forbidUndescribedFields(description);
    description.get("paths").fieldNames().forEachRemaining(unchecked::add);
  }

  /** Requests a path, and checks that the answer has this status and is as described. */
  Rest.Response check(Rest rest, String pathAndQuery, int status) {
    Rest.Response response = rest.get(pathAndQuery);
    assertThat(response.status()).as("%s: %s", pathAndQuery, response.body()).isEqualTo(status);
    String type = response.headers().firstValue("Content-Type").orElseThrow().split(";")[0];
    List<String> documents =
        switch (type) {
          case "application/json" -> List.of(response.body());
          case "application/x-ndjson" -> response.body().lines().toList();
          default -> List.of();
        };
    String route = route(pathAndQuery.split("\\?")[0]);
    JsonNode content = content(route, status, type);
    for (String document : documents) {
      assertThat(violations(content, document)).as("%s: %s", pathAndQuery, document).isEmpty();
    }
    if (status == 200) {
      unchecked.remove(route);
    }
    return response;
  }

  List<String> violations(String route, String json) {
    return violations(content(route, 200, "application/json"), json);
  }

  Set<String> uncheckedRoutes() {
    return unchecked;
  }

  private List<String> violations(JsonNode content, String json) {
    ObjectNode schema = content.get("schema").deepCopy();
    schema.set("components", description.get("components"));
    return registry.getSchema(schema).validate(Rest.parse(json)).stream()
        .map(Object::toString)
        .toList();
  }

  private JsonNode content(String route, int status, String type) {
    JsonNode response = description.get("paths").get(route).at("/get/responses/" + status);
    if (response.has("$ref")) {
      response = description.at(response.get("$ref").asText().substring(1));
    }
    JsonNode content = response.path("content").path(type);
    assertThat(content.isObject()).as("%s describes %d as %s", route, status, type).isTrue();
    return content;
  }

  private String route(String path) {
    return description.get("paths").properties().stream()
        .map(Map.Entry::getKey)
        .filter(route -> path.matches(route.replaceAll("\\{\\w+}", "[^/]+")))
        .findFirst()
        .orElseThrow(() -> new AssertionError(path + " is not described"));
  }

  private static void forbidUndescribedFields(JsonNode node) {
    node.forEach(OpenApi::forbidUndescribedFields);
    if (node.has("type") && node.has("properties") && !node.has("additionalProperties")) {
      ((ObjectNode) node).put("additionalProperties", false);
    }
  }
}
