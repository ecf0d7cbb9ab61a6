package dev.zetaarchiver.internal.backend;

import dev.zetaarchiver.internal.typed.Durations;
import dev.zetaarchiver.internal.typed.Options;
import java.time.Duration;

/** Reads a backend's time limits. */
public final class Timeouts {
  private static final Duration MIN = Duration.ofSeconds(1);
  private static final Duration MAX = Duration.ofHours(1);

  private Timeouts() {}

  public static Duration read(Options options, String name, Duration fallback) {
    Duration timeout = options.parsed(name, Timeouts::parse);
    return timeout == null ? fallback : timeout;
  }

  // Client libraries take 0 for "no limit", which the store contract forbids.
  private static Duration parse(String text) {
    Duration timeout = Durations.parse(text);
    if (timeout.compareTo(MIN) < 0 || timeout.compareTo(MAX) > 0) {
      throw new IllegalArgumentException("Write a time from 1s to 1h.");
    }
    return timeout;
  }
}
