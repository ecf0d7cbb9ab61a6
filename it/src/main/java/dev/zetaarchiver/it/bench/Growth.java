package dev.zetaarchiver.it.bench;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** The archiver with a large archive beside itself with a small one. */
final class Growth {
  private final GeneratedArchive large;
  private final GeneratedArchive small;

  private Growth(GeneratedArchive large, GeneratedArchive small) {
    this.large = large;
    this.small = small;
  }

  static List<Row> measure(Workspace work) throws Exception {
    return new Growth(work.large(), work.small()).rows(work);
  }

  private List<Row> rows(Workspace work) throws Exception {
    Timing.Medians start =
        Timing.inTurns(
            1,
            StartUp.SAMPLES,
            () -> StartUp.seconds(work, large),
            () -> StartUp.seconds(work, small));
    try (Engine onLarge = Engine.archivingTo(work, large.folder());
        Engine onSmall = Engine.archivingTo(work, small.folder())) {
      Timing.Medians page =
          Timing.inTurns(500, 500, firstPage(onLarge, large), firstPage(onSmall, small));
      int lookups = small.jobs() / 5;
      Timing.Medians lookup =
          Timing.inTurns(
              lookups,
              lookups,
              lookups(onLarge, large, 2 * lookups),
              lookups(onSmall, small, 2 * lookups));
      return List.of(
          row("First page of /finished-jobs", page),
          row("Process start to first listing", start),
          row("Uncached lookup by id", lookup));
    }
  }

  private static Callable<Double> firstPage(Engine engine, GeneratedArchive archive) {
    return () -> engine.probe().time(FirstPage.PATH, FirstPage.listing(archive.jobs()));
  }

  /** Each call asks for another job, out of {@code count} spread over the whole archive. */
  static Callable<Double> lookups(Engine engine, GeneratedArchive archive, int count) {
    AtomicInteger asked = new AtomicInteger();
    return () -> {
      long id =
          archive
              .generator()
              .jobId((int) ((long) asked.getAndIncrement() * archive.jobs() / count));
      return engine
          .probe()
          .time(
              "/job-info/" + id,
              info -> info.path("jobId").asLong() == id && info.path("archived").asBoolean());
    };
  }

  private Row row(String what, Timing.Medians times) {
    return Row.of(
            what + ", " + large.size(), Unit.SECONDS, times.ours(), small.size(), times.theirs())
        .atMostTimes(1.5);
  }
}
