package dev.zetaarchiver.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreKeyTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"", "/", "/a", "a/", "a//b", "..", "a/../b", ".tmp/a", "a\\b", "a b", "c:", "é"})
  void pathThatCouldLeaveTheArchiveOrHideIsNoKey(String path) {
    assertThat(StoreKey.parse(path)).isEmpty();
  }

  @Test
  void nameHasAtMost200Characters() {
    assertThat(StoreKey.parse("a/" + "x".repeat(200))).isPresent();
    assertThat(StoreKey.parse("a/" + "x".repeat(201))).isEmpty();
  }

  @Test
  void keyHasAtMost800Characters() {
    assertThat(StoreKey.parse("a/".repeat(399) + "bc")).isPresent();
    assertThat(StoreKey.parse("a/".repeat(399) + "bcd")).isEmpty();
  }
}
