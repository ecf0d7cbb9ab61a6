package dev.zetaarchiver.internal.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** One failure, with the field names of SeaTunnel's proposal STIP-33. Times are epoch ms. */
@Value.Immutable
@ValueStyle
@JsonSerialize(as = ImmutableFailure.class)
@JsonDeserialize(as = ImmutableFailure.class)
public interface Failure extends WithFailure {

  int MAX_MESSAGE_BYTES = 4 * 1024;
  int MAX_STACK_TRACE_BYTES = 64 * 1024;

  /** Counts from 1 within a run. */
  long sequence();

  long timestamp();

  @JsonFormat(shape = JsonFormat.Shape.STRING)
  long jobId();

  int pipelineId();

  int attempt();

  long attemptStartedAt();

  FailureScope scope();

  FailureSource source();

  @JsonFormat(shape = JsonFormat.Shape.STRING)
  @Nullable Long taskGroupId();

  @JsonFormat(shape = JsonFormat.Shape.STRING)
  @Nullable Long taskId();

  /** The name of the task group, unless {@link #taskId} is set. */
  @Nullable String taskName();

  @Nullable String worker();

  @Nullable String exceptionType();

  @Nullable String exceptionFingerprint();

  @Nullable FailureCategory category();

  @Nullable String message();

  default boolean messageTruncated() {
    return false;
  }

  /** The size after redaction and before the cut. */
  default long messageOriginalBytes() {
    return 0;
  }

  @Nullable String stackTrace();

  default boolean stackTraceTruncated() {
    return false;
  }

  default long stackTraceOriginalBytes() {
    return 0;
  }
}
