package dev.zetaarchiver.internal.spool;

import static dev.zetaarchiver.store.StoreException.Kind.AUTH;
import static dev.zetaarchiver.store.StoreException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.format.SnapshotCodec;
import dev.zetaarchiver.internal.health.FaultyStore;
import dev.zetaarchiver.internal.health.Metrics;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.model.ImmutableSnapshot;
import dev.zetaarchiver.internal.model.RunKey;
import dev.zetaarchiver.internal.model.RunSummary;
import dev.zetaarchiver.internal.model.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  private static final Duration WAIT = Duration.ofMinutes(2);
  private static final FaultyStore.Fault DOWN = FaultyStore.failing(UNAVAILABLE, "");

  @TempDir Path temp;
  private final Metrics metrics = new Metrics(Clock.systemUTC());
  private final List<RunKey> delivered = new CopyOnWriteArrayList<>();
  private final List<Spool> spools = new ArrayList<>();
  private Consumer<RunKey> listener = delivered::add;
  private Path dir;
  private FaultyStore backend;
  private Archive archive;

  @BeforeEach
  void openArchive() {
    dir = temp.resolve("spool");
    backend = new FaultyStore(temp.resolve("archive"));
    archive = Archive.open(backend, Clock.systemUTC());
  }

  @AfterEach
  void close() {
    spools.forEach(Spool::close);
    archive.close();
  }

  @Test
  void aRunIsOnDiskAndReadableUntilTheBackendTakesIt() throws Exception {
    backend.fault = DOWN;
    Spool spool = open();
    assertThat(List.of(run(1, 1), run(1, 2), run(1, 2), run(2, 1))).allMatch(spool::offer);

    Path file = dir.resolve("node-0/1_2.json.zst");
    assertThat(file).hasBinaryContent(run(1, 2).bytes());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(spool.drain(Duration.ofMillis(50))).isFalse();
    assertThat(spool.find(1)).map(Snapshot::runId).containsExactly(2L, 1L);
    assertThat(spool.pending()).hasSize(3);
    assertThat(health("/backlog/snapshots")).isEqualTo("3");
    assertThat(delivered).isEmpty();

    backend.fault = FaultyStore.NONE;
    await().atMost(WAIT).until(() -> !Files.exists(file) && spool.pending().isEmpty());
    assertThat(archived()).hasSize(3).containsExactlyInAnyOrderElementsOf(delivered);
  }

  @Test
  void whatWaitsGoesInOneBatchWithOneIndexWrite() throws Exception {
    leaveBehind(40);
    backend.calls.clear();
    assertThat(open().drain(WAIT)).isTrue();
    assertThat(backend.calls).filteredOn(call -> call.startsWith("create jobs/")).hasSize(40);
    assertThat(backend.calls).filteredOn(call -> call.startsWith("create index/")).hasSize(1);
    assertThat(archived()).hasSize(40);
  }

  @Test
  void aBatchIsSentInParallel() throws Exception {
    leaveBehind(4);
    CountDownLatch together = new CountDownLatch(4);
    backend.fault =
        call -> {
          if (call.startsWith("create jobs/")) {
            together.countDown();
            together.await();
          }
        };
    assertThat(open().drain(WAIT)).isTrue();
  }

  @Test
  void anIdleSpoolMakesNoStorageRequest() {
    Spool spool = open();
    spool.offer(run(1, 1));
    assertThat(spool.drain(WAIT)).isTrue();
    backend.calls.clear();
    await().during(Duration.ofMillis(1500)).atMost(WAIT).until(backend.calls::isEmpty);
  }

  @Test
  void aRunThatTheBackendRefusesDoesNotHoldUpTheRest() throws Exception {
    backend.fault = FaultyStore.failing(AUTH, "/1_");
    Spool spool = open();
    for (int run = 1; run <= 6; run++) {
      spool.offer(run(1, run));
    }
    await().atMost(WAIT).until(() -> backend.calls.stream().anyMatch(call -> call.contains("/1_")));
    spool.offer(run(2, 1));
    await().atMost(WAIT).until(() -> spool.find(2).isEmpty());
    assertThat(archived()).containsExactly(RunKey.of(2, 1));
    assertThat(spool.find(1)).hasSize(6);
  }

  @Test
  void aDamagedFileIsCountedAndKeptAndAHalfWrittenOneIsRemoved() throws Exception {
    leaveBehind(3);
    Files.write(dir.resolve("node-0/1_1.json.zst"), Arrays.copyOf(run(1, 1).bytes(), 20));
    Path half = Files.writeString(dir.resolve("node-0/9_9.json.zst.4.tmp"), "half");
    Path stray = Files.writeString(dir.resolve("node-0/notes.txt"), "mine");

    assertThat(open().drain(WAIT)).isTrue();
    assertThat(archived()).containsExactlyInAnyOrder(RunKey.of(2, 1), RunKey.of(3, 1));
    assertThat(health("/drops/snapshots")).isEqualTo("1");
    assertThat(dir.resolve("damaged/1_1.json.zst")).hasSize(20);
    assertThat(half).doesNotExist();
    assertThat(stray).exists();
  }

  @Test
  void aFullSpoolRefusesAndSaysSoUntilThereIsRoom() {
    backend.fault = DOWN;
    Spool spool = open(2 * 4096);
    assertThat(List.of(run(1, 1), run(2, 1))).allMatch(spool::offer);
    assertThat(spool.offer(run(3, 1))).isFalse();
    assertThat(health("/backlog/problem")).contains("full at 8 KiB", "spool-max-size");
    assertThat(health("/status")).isEqualTo("behind");

    backend.fault = FaultyStore.NONE;
    assertThat(spool.drain(WAIT)).isTrue();
    assertThat(spool.offer(run(3, 1))).isTrue();
    assertThat(health("/status")).isEqualTo("well");
  }

  @Test
  void anUnusableFolderRefusesUntilItIsMended() throws Exception {
    Files.writeString(dir, "a file in the folder's place");
    Spool spool = open();
    assertThat(spool.offer(run(1, 1))).isFalse();
    assertThat(health("/backlog/problem")).contains(dir.toString());

    Files.delete(dir);
    assertThat(spool.offer(run(1, 1))).isTrue();
    assertThat(spool.drain(WAIT)).isTrue();

    Files.move(dir, temp.resolve("cleaned away"));
    assertThat(spool.offer(run(2, 1))).isTrue();
  }

  @Test
  void aLiveNeighboursRunsAreLeftAloneAndADeadOnesAreAdopted() throws Exception {
    backend.fault = DOWN;
    Spool neighbour = open();
    neighbour.offer(run(1, 1));
    Spool survivor = open();
    assertThat(survivor.pending()).isEmpty();

    neighbour.close();
    backend.fault = FaultyStore.NONE;
    await().atMost(WAIT).until(() -> !delivered.isEmpty());
    assertThat(archived()).containsExactly(RunKey.of(1, 1));
  }

  @Test
  void aListenerThatThrowsStopsNothing() throws Exception {
    leaveBehind(2);
    listener =
        key -> {
          throw new IllegalStateException();
        };
    assertThat(open().drain(WAIT)).isTrue();
    assertThat(archived()).hasSize(2);
  }

  private void leaveBehind(int runs) {
    Archive down = Archive.open(downStore(), Clock.systemUTC());
    try (down;
        Spool spool = Spool.open(dir, 1 << 20, down, metrics, Clock.systemUTC(), listener)) {
      for (int job = 1; job <= runs; job++) {
        assertThat(spool.offer(run(job, 1))).isTrue();
      }
    }
  }

  private FaultyStore downStore() {
    FaultyStore store = new FaultyStore(temp.resolve("unreachable"));
    store.fault = DOWN;
    return store;
  }

  private Spool open() {
    return open(1 << 20);
  }

  private Spool open(long maxBytes) {
    Spool spool = Spool.open(dir, maxBytes, archive, metrics, Clock.systemUTC(), listener);
    spools.add(spool);
    return spool;
  }

  private String health(String pointer) {
    return metrics.toJson().at(pointer).asText();
  }

  private List<RunKey> archived() throws IOException {
    return archive.search(JobFilter.all(), null, 100).data().stream().map(RunSummary::key).toList();
  }

  private static EncodedSnapshot run(long jobId, long runId) {
    Snapshot snapshot =
        ImmutableSnapshot.builder()
            .jobId(jobId)
            .runId(runId)
            .jobStatus("FINISHED")
            .finishTime(1_700_000_000_000L + jobId)
            .timeZone("UTC")
            .build();
    return SnapshotCodec.encode(snapshot);
  }
}
