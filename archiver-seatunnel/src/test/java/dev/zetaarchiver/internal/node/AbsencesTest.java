package dev.zetaarchiver.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AbsencesTest {
  private final AtomicLong starts = new AtomicLong();
  private final Absences absences = new Absences(starts::get, Clock.systemUTC());

  @Test
  void startEndsAnAbsence() {
    assertThat(absences.isHeld(1, () -> false)).isFalse();

    starts.incrementAndGet();

    assertThat(absences.isHeld(1, () -> true)).isTrue();
  }

  @Test
  void startDuringTheQuestionEndsItToo() {
    assertThat(absences.isHeld(1, () -> starts.incrementAndGet() == 0)).isFalse();

    assertThat(absences.isHeld(1, () -> true)).isTrue();
  }

  @Test
  void absenceIsOfOneJobAndRunsOut() {
    absences.isHeld(1, () -> false);

    assertThat(absences.isHeld(2, () -> true)).isTrue();
    await().atMost(Duration.ofSeconds(30)).until(() -> absences.isHeld(1, () -> true));
  }

  @Test
  void repeatedQuestionsShareAnAnswer() {
    AtomicLong asked = new AtomicLong();

    for (int i = 0; i < 10_000; i++) {
      absences.isHeld(1, () -> asked.incrementAndGet() == 0);
    }

    assertThat(asked.get()).isBetween(1L, 100L);
  }
}
