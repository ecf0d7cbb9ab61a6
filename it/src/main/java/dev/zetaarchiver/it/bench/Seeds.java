package dev.zetaarchiver.it.bench;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.format.SnapshotCodec;
import dev.zetaarchiver.internal.run.Snapshot;
import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.connector.Script;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Rest;
import dev.zetaarchiver.it.harness.Wait;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/** Real jobs, run on the real engine, whose snapshots the generated jobs are made from. */
final class Seeds {
  static final String NAME = "SEED-NAME";
  static final String MESSAGE = "SEED-MESSAGE";
  static final String TABLE = "SEED.TABLE";

  private Seeds() {}

  /** The kinds of job, each with its share of a thousand. */
  enum Kind {
    CLEAN(640),
    PARALLEL(140),
    SEVERAL_PIPELINES(80),
    RECOVERED(50),
    FAILED_AT_ONCE(30),
    FAILED_THRICE(30),
    CRASH_LOOP(5),
    CANCELED_STREAM(20),
    NEVER_RAN(5);

    private final int share;

    Kind(int share) {
      this.share = share;
    }

    static Kind pick(SplittableRandom random) {
      int left = random.nextInt(1000);
      for (Kind kind : values()) {
        left -= kind.share;
        if (left < 0) {
          return kind;
        }
      }
      throw new IllegalStateException("The shares do not add up");
    }
  }

  /** The JSON of each kind's snapshot. */
  static Map<Kind, String> load(Workspace work) throws IOException {
    Path folder = work.kept("seeds", seeds -> run(work, seeds));
    Map<Kind, String> snapshots = new HashMap<>();
    for (Kind kind : Kind.values()) {
      snapshots.put(kind, Files.readString(folder.resolve(kind + ".json")));
    }
    return snapshots;
  }

  private static void run(Workspace work, Path seeds) throws IOException {
    Path stored = work.newFolder("seed-archive");
    try (Engine engine = Engine.archivingTo(work, stored);
        Archive archive = GeneratedArchive.open(stored)) {
      Rest rest = engine.node().rest();
      for (Kind kind : Kind.values()) {
        long id = engine.node().submit(job(kind).option("table", TABLE)).id();
        if (kind == Kind.CANCELED_STREAM) {
          rest.await(
              "/jobs/checkpoints/" + id,
              overview -> overview.at("/pipelines/0/counts/completed").asInt() >= 10);
          rest.cancel(id);
        }
        rest.awaitArchived(id);
        // This reader may not see a new run at once.
        Snapshot snapshot =
            Wait.until("job " + id, () -> archive.find(id, null), Optional::isPresent)
                .orElseThrow()
                .snapshot();
        Files.write(
            seeds.resolve(kind + ".json"),
            SnapshotCodec.unpack(SnapshotCodec.encode(snapshot).bytes()));
      }
    }
  }

  private static JobSpec job(Kind kind) {
    Fault sql = Fault.sql(MESSAGE, "08S01");
    Fault io =
        Fault.of(IOException.class, MESSAGE)
            .causedBy(Fault.of(ConnectException.class, "Connection refused"));
    return switch (kind) {
      case CLEAN -> JobSpec.batch(NAME);
      case PARALLEL -> JobSpec.batch(NAME).parallelism(4);
      case SEVERAL_PIPELINES -> JobSpec.batch(NAME).pipelines(4, new Script());
      case RECOVERED -> JobSpec.recovering(NAME, io);
      case FAILED_AT_ONCE -> JobSpec.failing(NAME, Fault.of(MESSAGE));
      case FAILED_THRICE -> JobSpec.failing(NAME, sql, io, sql);
      case CRASH_LOOP -> JobSpec.batch(NAME).pipelines(new Script().failAlways(sql)).retries(11);
      case CANCELED_STREAM -> JobSpec.streaming(NAME).checkpointEveryMillis(200);
      case NEVER_RAN -> JobSpec.batch(NAME).unschedulable();
    };
  }
}
