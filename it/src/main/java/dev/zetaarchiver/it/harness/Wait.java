package dev.zetaarchiver.it.harness;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.awaitility.pollinterval.IterativePollInterval;

/** Waits with a limit that suits a loaded machine. A refused connection means "not yet". */
public final class Wait {
  public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("it.wait.seconds", 180));

  private static final Duration SLOWEST_POLL = Duration.ofMillis(250);

  private Wait() {}

  public static void until(String what, Callable<Boolean> condition) {
    patiently(what).until(condition);
  }

  /** Returns the first value that is accepted; a timeout shows the last one. */
  public static <T> T until(String what, Callable<T> value, Predicate<T> accepted) {
    return patiently(what).until(value, accepted);
  }

  public static void untilAsserted(ThrowingRunnable assertion) {
    patiently("assertion").untilAsserted(assertion);
  }

  private static ConditionFactory patiently(String what) {
    return Awaitility.await(what)
        .atMost(LIMIT)
        .pollDelay(Duration.ZERO)
        .pollInterval(IterativePollInterval.iterative(Wait::slower, Duration.ofMillis(20)))
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .ignoreExceptionsInstanceOf(UncheckedIOException.class);
  }

  private static Duration slower(Duration last) {
    return last.compareTo(SLOWEST_POLL) < 0 ? last.plusMillis(20) : last;
  }
}
