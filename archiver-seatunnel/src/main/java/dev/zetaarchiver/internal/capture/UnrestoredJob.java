package dev.zetaarchiver.internal.capture;

import dev.zetaarchiver.internal.model.ValueStyle;
import java.util.function.Supplier;
import org.apache.seatunnel.engine.core.job.JobDAGInfo;
import org.immutables.value.Value;

/** A job that a new master could not set up, and that the engine goes on counting as running. */
@Value.Immutable
@ValueStyle
public interface UnrestoredJob {
  /** Has no pipelines, since the engine made no plan. */
  WatchedJob job();

  EngineFailure failure();

  /** Asks the engine for the job's DAG, and may throw. */
  Supplier<JobDAGInfo> dag();
}
