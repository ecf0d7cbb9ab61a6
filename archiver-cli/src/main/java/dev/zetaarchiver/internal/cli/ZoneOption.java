package dev.zetaarchiver.internal.cli;

import java.time.DateTimeException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The zone of the times that a command reads and shows. */
final class ZoneOption {
  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The zone of dates and times, such as Asia/Shanghai or +08:00. Default: UTC.")
  @Nullable String name;

  ZoneId zone() {
    String typed = name == null ? "UTC" : name.strip();
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(typed::equalsIgnoreCase)
              .findAny()
              .orElse(typed));
    } catch (DateTimeException e) {
      throw new UsageException(
          "--zone: '" + typed + "' is not a zone. Write it like Asia/Shanghai, UTC or +08:00.");
    }
  }
}
