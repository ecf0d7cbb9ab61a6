package dev.zetaarchiver.internal.record;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.zetaarchiver.internal.model.FailureCategory;
import dev.zetaarchiver.internal.model.ValueStyle;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * What only the live exception can tell. It is redacted and bounded, so it may be sent and stored.
 */
@Value.Immutable
@ValueStyle
@JsonSerialize(as = ImmutableCause.class)
@JsonDeserialize(as = ImmutableCause.class)
public interface Cause {
  /** The class of the root cause. */
  String type();

  String fingerprint();

  @Nullable FailureCategory category();

  /** The deepest message in the chain, cut as a failure's is. */
  @Nullable String message();

  long messageOriginalBytes();
}
