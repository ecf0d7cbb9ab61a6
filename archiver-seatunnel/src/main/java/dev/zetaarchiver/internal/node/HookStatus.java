package dev.zetaarchiver.internal.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.internal.weave.Hook;
import dev.zetaarchiver.internal.weave.Weaver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which hooks are in place in this engine, and which have failed since. */
final class HookStatus {
  private static final Logger LOG = LoggerFactory.getLogger(HookStatus.class);

  private final Set<Hook> unmatched = Weaver.unmatched();
  private final Map<Hook, String> failures = new ConcurrentHashMap<>();

  void log(String location) {
    List<String> missing = labels(true);
    if (missing.isEmpty()) {
      LOG.info("Zeta Archiver is attached, and archives to {}", location);
    } else {
      LOG.warn(
          "Zeta Archiver is attached, and archives to {}, but this engine has no place for these hooks: {}. What they would see is not recorded.",
          location,
          String.join(", ", missing));
    }
  }

  void failed(Hook hook, Throwable thrown) {
    failures.putIfAbsent(hook, thrown.getClass().getName());
  }

  /** Returns a sentence for each hook that has failed. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    failures.forEach(
        (hook, type) ->
            problems.add(
                "The hook "
                    + hook.label()
                    + " has failed ("
                    + type
                    + "), so history may have gaps. Is this engine version supported?"));
    return problems;
  }

  void addTo(ObjectNode health, ArrayNode warnings) {
    labels(false).forEach(health.putArray("hooks")::add);
    List<String> missing = labels(true);
    missing.forEach(health.putArray("missingHooks")::add);
    if (!missing.isEmpty()) {
      warnings.add(
          "This engine has no place for the hooks "
              + String.join(", ", missing)
              + ". What they would see is not recorded.");
    }
    problems().forEach(warnings::add);
  }

  private List<String> labels(boolean missing) {
    return Arrays.stream(Hook.values())
        .filter(hook -> missing == (unmatched.contains(hook) || Weaver.failed().contains(hook)))
        .map(Hook::label)
        .collect(Collectors.toList());
  }
}
