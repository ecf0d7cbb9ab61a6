package dev.zetaarchiver.internal.node;

import dev.zetaarchiver.internal.health.Metrics;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Counts a dropped event, cheaply enough for an engine thread, and leaves the rest to {@link
 * Chores}.
 */
final class Drops implements Runnable {
  private final Metrics metrics;
  private final AtomicBoolean unhandled = new AtomicBoolean();

  Drops(Metrics metrics) {
    this.metrics = metrics;
  }

  @Override
  public void run() {
    metrics.eventDropped();
    unhandled.set(true);
  }

  AtomicBoolean unhandled() {
    return unhandled;
  }
}
