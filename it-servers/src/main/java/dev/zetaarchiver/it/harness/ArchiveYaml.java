package dev.zetaarchiver.it.harness;

import java.net.URI;
import java.util.Map;

/** Writes the YAML that goes under {@code history-archive:}. */
final class ArchiveYaml {
  private ArchiveYaml() {}

  static String of(URI uri, Map<String, String> options) {
    StringBuilder yaml = new StringBuilder("uri: " + uri + "\n");
    if (!options.isEmpty()) {
      yaml.append("options:\n");
      options.forEach((key, value) -> yaml.append("  " + key + ": " + value + "\n"));
    }
    return yaml.toString();
  }
}
