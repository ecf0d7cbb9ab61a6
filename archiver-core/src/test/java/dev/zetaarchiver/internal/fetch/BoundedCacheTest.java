package dev.zetaarchiver.internal.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundedCacheTest {
  private final BoundedCache<String, Integer> cache = new BoundedCache<>(100);

  @Test
  void leastRecentlyUsedValueGoesFirst() {
    cache.put("a", 1, 40);
    cache.put("b", 2, 40);
    cache.put("b", 2, 40);
    assertThat(cache.get("a")).isEqualTo(1);

    cache.put("c", 3, 40);

    assertThat(Stream.of("a", "b", "c").map(cache::get)).containsExactly(1, null, 3);
  }

  @Test
  void hugeValuePushesNothingOut() {
    cache.put("a", 1, 40);
    cache.put("huge", 2, 90);

    assertThat(Stream.of("a", "huge").map(cache::get)).containsExactly(1, null);
  }
}
