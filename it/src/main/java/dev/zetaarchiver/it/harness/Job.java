package dev.zetaarchiver.it.harness;

import dev.zetaarchiver.it.connector.Controls;
import dev.zetaarchiver.it.connector.Stall;
import java.util.List;

/** A submitted job, with the controls of its pipelines in the order of their scripts. */
public record Job(long id, String config, List<Controls> pipelines) {
  /** The first pipeline's controls. */
  public Controls controls() {
    if (pipelines.isEmpty()) {
      throw new IllegalStateException("A plain batch job has no controls. Use Script.hold().");
    }
    return pipelines.get(0);
  }

  /** Waits until the first pipeline is reading in this attempt, counted from 0. */
  public Job awaitAttempt(int attempt) {
    Wait.until("attempt " + attempt + " of " + id, controls()::attemptsStarted, n -> n > attempt);
    return this;
  }

  /** Waits until a task of the first pipeline is held at a point given to {@code stall}. */
  public Job awaitStalled(Stall point) {
    Wait.until(id + " stalled at " + point, () -> controls().isStalled(point));
    return this;
  }
}
