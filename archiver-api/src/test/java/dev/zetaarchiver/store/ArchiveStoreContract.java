package dev.zetaarchiver.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.zetaarchiver.store.StoreException.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of {@link ArchiveStore}. A backend's test extends this and supplies the store. */
@Timeout(600)
public abstract class ArchiveStoreContract {
  private static final int LIMIT = 1 << 20;
  private static final int THREADS = 16;
  private static final StoreKey KEY = StoreKey.of("jobs/0a1/17_42.json.zst");

  private final String root = "contract-" + UUID.randomUUID();
  private ArchiveStore store;

  /**
   * Opens a store on the root with this name: a folder or key prefix that nothing has created. The
   * suite closes it. Stores opened with one name must share their objects.
   */
  protected abstract ArchiveStore open(String root) throws Exception;

  @BeforeEach
  final void openStore() throws Exception {
    store = open(root);
  }

  @AfterEach
  final void closeStore() {
    if (store != null) {
      store.close();
    }
  }

  @Test
  final void locationNamesTheRoot() {
    assertThat(store.location()).contains(root);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 65_537, LIMIT})
  final void createdObjectReadsBack(int size) throws Exception {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);

    assertThat(store.create(KEY, content)).isTrue();
    assertThat(store.read(KEY, LIMIT)).isEqualTo(content);
  }

  @Test
  final void createKeepsAnExistingObject() throws Exception {
    store.create(KEY, bytes("first"));

    assertThat(store.create(KEY, bytes("second"))).isFalse();
    assertThat(store.read(KEY, LIMIT)).isEqualTo(bytes("first"));
  }

  @Test
  final void everyCharacterAndLengthOfAKeyIsKept() throws Exception {
    String path = "_a/day=2026-01-31/" + "Zz09._=-".repeat(25);
    put(path);

    assertThat(list("")).containsExactly(path);
  }

  @Test
  final void replaceCreatesAMissingObject() throws Exception {
    store.replace(KEY, bytes("new"));

    assertThat(store.read(KEY, LIMIT)).isEqualTo(bytes("new"));
  }

  @Test
  final void replaceLeavesNothingOfALongerObject() throws Exception {
    store.create(KEY, bytes("the old, longer content"));
    store.replace(KEY, bytes("new"));

    assertThat(store.read(KEY, LIMIT)).isEqualTo(bytes("new"));
  }

  @Test
  final void missingObjectIsNotFound() {
    assertFails(Kind.NOT_FOUND, KEY, () -> store.read(KEY, LIMIT));
  }

  @Test
  final void folderIsNoObject() throws Exception {
    put("a/b");

    assertFails(Kind.NOT_FOUND, StoreKey.of("a"), () -> store.read(StoreKey.of("a"), LIMIT));
  }

  @Test
  final void objectOneByteOverTheLimitIsTooLarge() throws Exception {
    store.create(KEY, new byte[101]);

    assertFails(Kind.TOO_LARGE, KEY, () -> store.read(KEY, 100));
  }

  @Test
  final void unwrittenRootListsAsEmpty() throws Exception {
    assertThat(list("")).isEmpty();
    assertThat(list("jobs/")).isEmpty();
  }

  @Test
  final void listingReachesEveryDepth() throws Exception {
    put("top", "a/b", "a/c/d/e");

    assertThat(list("")).containsExactlyInAnyOrder("top", "a/b", "a/c/d/e");
  }

  @Test
  final void prefixThatEndsInASlashListsThatFolder() throws Exception {
    put("a/b", "a/c/d", "ab/c", "b");

    assertThat(list("a/")).containsExactlyInAnyOrder("a/b", "a/c/d");
  }

  @Test
  final void prefixMayEndInsideAName() throws Exception {
    put("a/17_1", "a/17_2/x", "a/171_1", "a/x/17_3", "b/17_4");

    assertThat(list("a/17_")).containsExactlyInAnyOrder("a/17_1", "a/17_2/x");
  }

  @Test
  final void prefixMayBeAWholeKey() throws Exception {
    put("a/b");

    assertThat(list("a/b")).containsExactly("a/b");
    assertThat(list("a/b/")).isEmpty();
  }

  @Test
  final void rootsWithTheSameStartStayApart() throws Exception {
    put("ours");
    try (ArchiveStore neighbour = open(root + "-2")) {
      neighbour.create(KEY, bytes("theirs"));
    }

    assertThat(list("")).containsExactly("ours");
    assertThat(list("../" + root + "-2/")).isEmpty();
    assertThat(list("/")).isEmpty();
  }

  @Test
  final void listingStaysAtItsEnd() throws Exception {
    put("only");

    try (Listing listing = store.list("")) {
      assertThat(listing.next()).isEqualTo(StoreKey.of("only"));
      assertThat(listing.next()).isNull();
      assertThat(listing.next()).isNull();
    }
  }

  @Test
  final void listsAndDeletes2500Keys() throws Exception {
    List<StoreKey> keys = IntStream.range(0, 2500).mapToObj(i -> StoreKey.of("a/" + i)).toList();
    inParallel(
        keys.stream().<Callable<Boolean>>map(k -> () -> store.create(k, bytes(""))).toList());

    assertThat(list("a/").stream().sorted().toList())
        .isEqualTo(keys.stream().map(StoreKey::path).sorted().toList());
    store.delete(keys);
    assertThat(list("")).isEmpty();
  }

  @Test
  final void listingSurvivesDeletesOfWhatItHasYetToReach() throws Exception {
    put("a/1", "b/1", "c/1", "d/1");
    List<String> seen = new ArrayList<>();

    try (Listing listing = store.list("")) {
      for (StoreKey key = listing.next(); key != null; key = listing.next()) {
        seen.add(key.path());
        store.delete(List.of(StoreKey.of("a/1"), StoreKey.of("b/1"), StoreKey.of("c/1")));
      }
    }
    assertThat(seen).containsOnlyOnce("d/1");
  }

  @Test
  final void deleteRemovesOnlyTheNamedObjects() throws Exception {
    put("a/1", "a/10", "b/1");
    store.delete(List.of(StoreKey.of("a/1"), StoreKey.of("b")));

    assertThat(list("")).containsExactlyInAnyOrder("a/10", "b/1");
  }

  @Test
  final void deleteGoesOnPastAMissingObject() throws Exception {
    put("there");
    store.delete(List.of(KEY, StoreKey.of("there")));

    assertThat(list("")).isEmpty();
  }

  @Test
  final void deleteOfNoKeysDeletesNothing() throws Exception {
    put("there");
    store.delete(List.of());

    assertThat(list("")).containsExactly("there");
  }

  @Test
  final void deletedKeyCanBeCreatedAgain() throws Exception {
    store.create(KEY, bytes("first"));
    store.delete(List.of(KEY));

    assertThat(store.create(KEY, bytes("second"))).isTrue();
    assertThat(store.read(KEY, LIMIT)).isEqualTo(bytes("second"));
  }

  @Test
  final void clearingAbandonedWritesKeepsObjects() throws Exception {
    put("a/b");

    assertThat(store.deleteAbandonedWrites(Instant.now().plusSeconds(3600))).isZero();
    assertThat(list("")).containsExactly("a/b");
  }

  @Test
  final void storeOutlivesAnotherOnTheSameRoot() throws Exception {
    put("ours");
    try (ArchiveStore other = open(root)) {
      other.create(KEY, bytes("theirs"));
    }

    assertThat(store.read(KEY, LIMIT)).isEqualTo(bytes("theirs"));
  }

  @Test
  final void exactlyOneOfRacingWritersWins() throws Exception {
    try (ArchiveStore other = open(root)) {
      for (int round = 0; round < 5; round++) {
        StoreKey key = StoreKey.of("race/" + round + "/key");
        CyclicBarrier start = new CyclicBarrier(8);
        List<Callable<Boolean>> writers = new ArrayList<>();
        for (int i = 0; i < start.getParties(); i++) {
          ArchiveStore through = i % 2 == 0 ? store : other;
          byte[] content = bytes("writer " + i);
          writers.add(
              () -> {
                start.await();
                return through.create(key, content);
              });
        }
        List<Boolean> won = inParallel(writers);

        assertThat(won).containsOnlyOnce(true);
        assertThat(store.read(key, LIMIT)).isEqualTo(bytes("writer " + won.indexOf(true)));
      }
    }
  }

  @Test
  final void readerNeverSeesHalfOfACreate() throws Exception {
    readWhileWriting(
        () -> store.create(KEY, filled(1)),
        () -> {
          try {
            assertWhole(store.read(KEY, LIMIT));
          } catch (StoreException e) {
            assertThat(e.kind()).isEqualTo(Kind.NOT_FOUND);
          }
          return true;
        });
  }

  @Test
  final void readerSeesTheOldOrTheNewContentOfAReplace() throws Exception {
    store.create(KEY, filled(0));

    readWhileWriting(
        () -> {
          for (int version = 1; version <= 10; version++) {
            store.replace(KEY, filled(version));
          }
          return true;
        },
        () -> {
          assertWhole(store.read(KEY, LIMIT));
          return true;
        });
  }

  @Test
  final void writeSurvivesDeletesInItsFolder() throws Exception {
    List<Callable<Boolean>> writers = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      StoreKey key = StoreKey.of("a/b/" + i);
      writers.add(
          () -> {
            boolean created = store.create(key, bytes("")) && store.read(key, LIMIT).length == 0;
            store.delete(List.of(key));
            return created;
          });
    }

    assertThat(inParallel(writers)).containsOnly(true);
  }

  private static void readWhileWriting(Callable<Boolean> write, Callable<Boolean> read)
      throws Exception {
    AtomicBoolean writing = new AtomicBoolean(true);
    inParallel(
        List.of(
            () -> {
              do {
                read.call();
              } while (writing.get());
              return read.call();
            },
            () -> {
              try {
                return write.call();
              } finally {
                writing.set(false);
              }
            }));
  }

  private static byte[] filled(int version) {
    byte[] content = new byte[200_000 + version];
    Arrays.fill(content, (byte) version);
    return content;
  }

  private static void assertWhole(byte[] content) {
    assertThat(content.length > 0 && Arrays.equals(content, filled(content[0])))
        .as("the %d bytes read are one whole version", content.length)
        .isTrue();
  }

  private void assertFails(Kind kind, StoreKey key, ThrowingCallable call) {
    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(call)
        .withMessageContainingAll(store.location(), key.path())
        .extracting(StoreException::kind)
        .isEqualTo(kind);
  }

  private void put(String... paths) throws StoreException {
    for (String path : paths) {
      store.create(StoreKey.of(path), bytes(path));
    }
  }

  private List<String> list(String prefix) throws StoreException {
    List<String> paths = new ArrayList<>();
    try (Listing listing = store.list(prefix)) {
      for (StoreKey key = listing.next(); key != null; key = listing.next()) {
        paths.add(key.path());
      }
    }
    return paths;
  }

  private static List<Boolean> inParallel(List<Callable<Boolean>> tasks) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<Boolean> results = new ArrayList<>();
      for (Future<Boolean> result : threads.invokeAll(tasks)) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
