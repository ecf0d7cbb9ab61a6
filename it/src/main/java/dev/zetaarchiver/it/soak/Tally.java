package dev.zetaarchiver.it.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.harness.Node;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compares the archive with the endings in the engine's own logs. The REST answers would be no
 * witness, since the archiver has a hand in them.
 */
final class Tally {
  private static final Pattern ENDING =
      Pattern.compile(
          "Job \\w+ \\((\\d+)\\) turned from state \\w+ to (FINISHED|FAILED|CANCELED)\\b");

  private final Map<Long, Set<String>> endings = new TreeMap<>();
  private final Map<Long, Integer> objects = new TreeMap<>();
  private final Map<Long, List<JsonNode>> rows = new HashMap<>();

  Tally(List<Node> nodes, Path archive) throws IOException {
    for (Node node : nodes) {
      try (DirectoryStream<Path> logs =
          Files.newDirectoryStream(node.config().getParent(), "start-*.log")) {
        for (Path log : logs) {
          readEndings(log);
        }
      }
    }
    try (Stream<Path> files = Files.walk(archive.resolve("jobs"))) {
      files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".json.zst"))
          .forEach(name -> objects.merge(Long.valueOf(name.split("_")[0]), 1, Integer::sum));
    }
    String cursor = "";
    do {
      JsonNode page = nodes.get(0).rest().json("/archive/jobs?limit=100" + cursor);
      for (JsonNode row : page.required("data")) {
        rows.computeIfAbsent(row.required("jobId").asLong(), id -> new ArrayList<>()).add(row);
      }
      cursor = page.hasNonNull("nextCursor") ? "&cursor=" + page.get("nextCursor").asText() : "";
    } while (!cursor.isEmpty());
  }

  /** Prints the figures and returns what is wrong. */
  List<String> check(int submitted) {
    List<Long> missing = ended(id -> !objects.containsKey(id) || !rows.containsKey(id));
    List<Long> doubled =
        objects.keySet().stream()
            .filter(id -> objects.getOrDefault(id, 0) > 1 || rowsOf(id).size() > 1)
            .toList();
    List<Long> otherStatus =
        ended(
            id ->
                rowsOf(id).stream()
                    .anyMatch(
                        row ->
                            !endings
                                .getOrDefault(id, Set.of())
                                .contains(row.path("jobStatus").asText())));
    List<Long> noHistory =
        ended(id -> rowsOf(id).stream().anyMatch(row -> !row.hasNonNull("totalFailures")));
    System.out.printf(
        "Ended in the engine's logs: %d; in the bucket: %d; in the list: %d%n",
        endings.size(), objects.size(), rows.size());
    System.out.printf(
        "Missing: %d; doubled: %d; with another status: %d; without history: %d%n",
        missing.size(), doubled.size(), otherStatus.size(), noHistory.size());

    List<String> problems = new ArrayList<>();
    if (endings.size() < submitted * 0.8) {
      problems.add("the logs show only " + endings.size() + " of " + submitted + " jobs ending");
    }
    add(problems, "missing", missing);
    add(problems, "doubled", doubled);
    add(problems, "archived with another status than the engine logged", otherStatus);
    return problems;
  }

  private void readEndings(Path log) throws IOException {
    try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
      lines
          .map(ENDING::matcher)
          .filter(Matcher::find)
          .forEach(
              line ->
                  endings
                      .computeIfAbsent(Long.valueOf(line.group(1)), id -> new HashSet<>())
                      .add(line.group(2)));
    }
  }

  private List<JsonNode> rowsOf(long id) {
    return rows.getOrDefault(id, List.of());
  }

  private List<Long> ended(Predicate<Long> test) {
    return endings.keySet().stream().filter(test).toList();
  }

  private static void add(List<String> problems, String what, List<Long> ids) {
    if (!ids.isEmpty()) {
      problems.add(
          ids.size()
              + " jobs are "
              + what
              + ", such as "
              + ids.subList(0, Math.min(10, ids.size())));
    }
  }
}
