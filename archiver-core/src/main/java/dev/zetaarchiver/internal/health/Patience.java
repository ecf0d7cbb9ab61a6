package dev.zetaarchiver.internal.health;

import dev.zetaarchiver.internal.model.ValueStyle;
import java.time.Duration;
import org.immutables.value.Value;

/** How long a storage call is retried and waited for. */
@Value.Immutable
@ValueStyle
interface Patience {
  /** The pause before the second try. The third waits three times as long. */
  default Duration firstPause() {
    return Duration.ofMillis(250);
  }

  /** No try starts after this. A call that took longer has used up its backend's own retries. */
  default Duration retryWindow() {
    return Duration.ofSeconds(2);
  }

  default Duration readDeadline() {
    return Duration.ofSeconds(5);
  }

  default Duration readDeadlineInOutage() {
    return Duration.ofSeconds(2);
  }

  /** A client's first call also loads its classes, finds credentials and logs in. */
  default Duration warmUp() {
    return Duration.ofSeconds(15);
  }
}
