package dev.zetaarchiver.internal.fetch;

import java.time.Clock;
import java.util.concurrent.TimeUnit;

/** The short time for which something read from the store is trusted without asking again. */
public final class Lease {
  private final Clock clock;
  private final long millis;
  private final long startMillis;
  private final long startNanos = System.nanoTime();

  public Lease(Clock clock, long millis) {
    this.clock = clock;
    this.millis = millis;
    this.startMillis = clock.millis();
  }

  /** Either clock ends it, so a wall clock that stands or steps back cannot prolong it. */
  public boolean holds() {
    return Math.abs(clock.millis() - startMillis) < millis
        && System.nanoTime() - startNanos < TimeUnit.MILLISECONDS.toNanos(millis);
  }
}
