package dev.zetaarchiver.internal.cli.terminal;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Times and durations as a table shows them; a dash stands for none. */
public final class Times {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private Times() {}

  public static String at(@Nullable Long epochMs, ZoneId zone) {
    return epochMs == null ? "-" : TIME.format(Instant.ofEpochMilli(epochMs).atZone(zone));
  }

  public static String between(@Nullable Long start, @Nullable Long end) {
    return start == null || end == null ? "-" : span(end - start);
  }

  public static String span(@Nullable Long millis) {
    if (millis == null) {
      return "-";
    }
    Duration span = Duration.ofMillis(Math.max(0, millis));
    if (span.toDays() > 0) {
      return span.toDays() + "d " + span.toHoursPart() + "h";
    }
    if (span.toHours() > 0) {
      return span.toHours() + "h " + span.toMinutesPart() + "m";
    }
    if (span.toMinutes() > 0) {
      return span.toMinutes() + "m " + span.toSecondsPart() + "s";
    }
    return span.toSeconds() > 0
        ? span.toSeconds() + "." + span.toMillisPart() / 100 + "s"
        : span.toMillis() + "ms";
  }
}
