package dev.zetaarchiver.internal.audit.seals;

import static org.apache.commons.lang3.ObjectUtils.getIfNull;

import dev.zetaarchiver.internal.backend.SnapshotStore;
import dev.zetaarchiver.internal.backend.Storage;
import dev.zetaarchiver.internal.format.Cold;
import dev.zetaarchiver.internal.index.Expiry;
import dev.zetaarchiver.internal.index.IndexScan;
import dev.zetaarchiver.internal.index.Range;
import dev.zetaarchiver.internal.run.RunKey;
import dev.zetaarchiver.internal.runtime.ReadAhead;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.function.FailableFunction;
import org.jspecify.annotations.Nullable;

/** Finds the runs that have arrived since the last seal, mostly in the index. */
final class RunCollector {
  private RunCollector() {}

  /**
   * Adds the runs that finished at or after {@code through}, or all if that is null.
   *
   * @return false if the index is not whole or a snapshot is cold, so that some may be left
   */
  static boolean collect(Seals seals, SealWriter writer, @Nullable Long through)
      throws IOException {
    Storage storage = seals.storage;
    long since = through == null ? Long.MIN_VALUE : through;
    storage.coverage.refresh();
    // The index can also go during the scan.
    boolean whole = through == null || !storage.coverage.hasGap(since);
    AtomicBoolean allRead = new AtomicBoolean(true);
    FailableFunction<RunKey, @Nullable String, IOException> hashOf =
        run -> {
          try {
            return storage.snapshots.hashOf(run);
          } catch (StoreException e) {
            Cold.require(e);
            allRead.set(false);
            return null;
          }
        };
    try (IndexScan scan =
        storage.index.scan(Expiry.NEVER).within(Range.from(since)).strict().lines()) {
      // Read after the index was listed, since whoever announces a run does so before it is there.
      SealedRuns known =
          seals.readRuns(
                  Trust.everyone(), since, entry -> !entry.finishedBefore(since), any -> false)
              .runs;
      Expiry expiry = seals.expiry.call();
      ReadAhead.forEach(
          storage.readers,
          ReadAhead.select(scan::next, line -> isNew(line.key(), known) ? line : null),
          any -> 0,
          // The line of an expired run may outlast its snapshot.
          line ->
              line.sha256() != null && expiry.keeps(line)
                  ? line.sha256()
                  : hashOf.apply(line.key()),
          (line, stored) -> {
            if (stored != null) {
              writer.addRun(
                  line.key(), line.position().finishTime(), getIfNull(line.sha256(), stored));
            }
          });
      if (through != null) {
        return whole
            && allRead.get()
            && scan.damaged().isEmpty()
            && !storage.coverage.hasGap(since);
      }
      try (Listing listing = storage.store.list(SnapshotStore.ROOT)) {
        ReadAhead.Source<RunKey> stored = ReadAhead.select(listing::next, SnapshotStore::runOf);
        ReadAhead.forEach(
            storage.readers,
            ReadAhead.select(stored, run -> isNew(run, known) ? run : null),
            any -> 0,
            hashOf,
            (run, sha256) -> {
              if (sha256 != null) {
                writer.addRun(run, storage.snapshots.finishTimeOf(run), sha256);
              }
            });
      }
      return allRead.get();
    }
  }

  private static boolean isNew(RunKey run, SealedRuns known) {
    if (known.knows(run)) {
      return false;
    }
    known.table.put(run, "", 0, Standing.UNSEALED, 0);
    return true;
  }
}
