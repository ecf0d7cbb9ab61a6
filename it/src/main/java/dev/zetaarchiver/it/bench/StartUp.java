package dev.zetaarchiver.it.bench;

import java.util.List;

/** From the start of a history server's process to its first listing. */
final class StartUp {
  static final int SAMPLES = 7;

  private StartUp() {}

  static List<Row> measure(Workspace work) throws Exception {
    GeneratedArchive archive = work.small();
    double ours = Timing.median(1, SAMPLES, () -> seconds(work, archive));
    try (Server flink = new Flink(work).serve(archive.jobs())) {
      String measure = "Process start to first listing, " + archive.size();
      return List.of(
          Row.of(measure, Unit.SECONDS, ours, Flink.NAME, flink.secondsToListing())
              .timesFaster(25));
    }
  }

  static double seconds(Workspace work, GeneratedArchive archive) throws Exception {
    try (Server server = Server.of(work, archive)) {
      return server.secondsToListing();
    }
  }
}
