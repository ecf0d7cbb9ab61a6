package dev.zetaarchiver.internal.archive;

import dev.zetaarchiver.internal.audit.Problem;
import dev.zetaarchiver.internal.audit.retention.Keeping;
import dev.zetaarchiver.internal.audit.seals.Ledger;
import dev.zetaarchiver.internal.audit.seals.SealEntry;
import dev.zetaarchiver.internal.audit.seals.Seals;
import dev.zetaarchiver.internal.audit.seals.Standing;
import dev.zetaarchiver.internal.audit.seals.Trust;
import dev.zetaarchiver.internal.audit.verify.RunCheck;
import dev.zetaarchiver.internal.backend.Storage;
import dev.zetaarchiver.internal.format.Cold;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.format.Sha256;
import dev.zetaarchiver.internal.format.SnapshotCodec;
import dev.zetaarchiver.internal.index.ImmutableJobFilter;
import dev.zetaarchiver.internal.index.IndexEntry;
import dev.zetaarchiver.internal.index.IndexScan;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.run.RunKey;
import dev.zetaarchiver.internal.run.RunSummary;
import dev.zetaarchiver.internal.runtime.ReadAhead;
import dev.zetaarchiver.store.StoreException;
import java.io.IOException;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One export: the index gives the order, and the snapshots are read ahead in bounded chunks. A run
 * is handed over only if it has the hash that the chain, or else the index, has recorded.
 */
final class SnapshotExporter<T> implements RunCheck.Listener {
  private static final int FRAME_OVERHEAD = 2048;

  private final Storage storage;
  private final ArchiveInfoFile info;
  private final JobFilter filter;
  private final FailableBiFunction<RunSummary, byte[], T, FormatException> convert;
  private final ReadAhead.Step<T> sink;
  private final ImmutableExportReport.Builder report = ImmutableExportReport.builder();
  private long unreadable;
  private long unsealed;
  private long imported;
  private long exported;

  SnapshotExporter(
      Storage storage,
      ArchiveInfoFile info,
      JobFilter filter,
      FailableBiFunction<RunSummary, byte[], T, FormatException> convert,
      ReadAhead.Step<T> sink) {
    this.storage = storage;
    this.info = info;
    this.filter = filter;
    this.convert = convert;
    this.sink = sink;
  }

  ExportReport run(Seals seals) throws IOException {
    // Asked before and after, because the index may be lost or rebuilt during the walk.
    storage.coverage.refresh();
    boolean gap = info.indexHasGap();
    Keeping keeping = info.keeping();
    Ledger ledger = seals.unlessCold(() -> readLedger(seals, keeping));
    ledger.flaws.forEach(this::report);
    RunCheck check = new RunCheck(seals, Trust.everyone(), ledger, this);
    try (IndexScan scan = storage.index.scan(keeping).filter(filter).strict().lines()) {
      ReadAhead.forEach(
          storage.readers,
          scan::next,
          IndexEntry::snapshotSize,
          this::fetch,
          (line, delivery) -> delivery.accept(check));
      Problem.damagedSegments(scan.damaged()).forEach(this::report);
    }
    check.finish();
    storage.coverage.refresh();
    if (gap || info.indexHasGap()) {
      report(Problem.missingIndex());
    }
    long keptFrom = keeping.allKeptFrom(filter.statuses());
    return report
        .exported(exported)
        .unreadableCount(unreadable)
        .unsealedCount(unsealed)
        .importedCount(imported)
        .head(ledger.head())
        .retainedSince(keptFrom == Long.MIN_VALUE ? null : keptFrom)
        .pastRetention(
            (filter.since() != null || filter.until() != null) && !keeping.keepsAll(filter))
        .build();
  }

  // The chain has a run's finish time and no more, so only an export by time can miss a run.
  private Ledger readLedger(Seals seals, Keeping keeping) throws IOException {
    long since = Math.max(filter.earliest(), keeping.oldestKept());
    long allKeptFrom = keeping.allKeptFrom();
    boolean byTime =
        ImmutableJobFilter.copyOf(filter).withSince(null).withUntil(null).equals(JobFilter.all());
    return seals.readRuns(
        Trust.everyone(),
        since,
        entry ->
            !entry.finishedBefore(since)
                && (filter.until() == null || entry.finishedBefore(filter.latest() + 1)),
        entry -> byTime && !entry.finishedBefore(allKeptFrom));
  }

  // The frame that was indexed is known to be a valid snapshot, and needs no parse.
  private ReadAhead.Step<RunCheck> fetch(IndexEntry line) throws IOException {
    int size = line.snapshotSize();
    try {
      byte[] stored =
          size > ReadAhead.CHUNK_BYTES
              ? null
              : storage.snapshots.readStored(line.key(), size + FRAME_OVERHEAD);
      String sha256 = stored == null ? "" : Sha256.of(stored);
      if (stored != null && line.describes(stored, sha256)) {
        RunSummary summary = line.summary();
        T run = convert.apply(summary, SnapshotCodec.unpack(stored, size));
        return check ->
            hand(line.key(), run, check.check(line.key(), sha256, summary.finishTime()));
      }
    } catch (FormatException e) {
      // deliver() reads it again with the full limits, and names what is wrong.
    } catch (StoreException e) {
      Cold.require(e);
    }
    return check -> deliver(line, check);
  }

  private void deliver(IndexEntry line, RunCheck check) throws IOException {
    RunKey key = line.key();
    EncodedSnapshot stored;
    try {
      stored = storage.snapshots.read(key);
    } catch (FormatException e) {
      check.passOver(key);
      report(Problem.damaged(key, e));
      return;
    } catch (StoreException e) {
      check.passOver(key);
      report(Problem.cold(key, e));
      return;
    }
    if (stored == null) {
      if (info.keeping().keeps(line) && storage.index.stillHas(line)) {
        check.passOver(key);
        report(Problem.missing(key));
      }
      return;
    }
    String sha256 = Sha256.of(stored.bytes());
    Standing standing = check.check(key, sha256, stored.snapshot().finishTime());
    if (standing == null) {
      return;
    }
    if (standing.seal() == Standing.UNSEALED
        && !line.describes(stored.bytes(), sha256)
        && storage.index.stillHas(line)) {
      report(Problem.mismatched(key));
    } else {
      hand(stored, standing);
    }
  }

  /** Takes a run that was replaced or added during the walk, or that the index lacks. */
  @Override
  public void sound(RunKey run, String sha256, Standing standing) throws IOException {
    EncodedSnapshot stored = storage.snapshots.readIfSound(run);
    if (stored == null || !Sha256.of(stored.bytes()).equals(sha256)) {
      report(Problem.mismatched(run));
    } else if (filter.matches(stored.snapshot(), storage.index.seriesRules, /* inDoubt= */ true)
        && info.keeping().keeps(stored.snapshot())) {
      hand(stored, standing);
    }
  }

  @Override
  public void problem(Problem problem, SealEntry correction) {
    report(problem);
  }

  private void hand(EncodedSnapshot stored, Standing standing) throws IOException {
    hand(
        stored.key(),
        convert.apply(stored.summary(), SnapshotCodec.unpack(stored.bytes())),
        standing);
  }

  private void hand(RunKey key, T run, @Nullable Standing standing) throws IOException {
    if (standing == null) {
      return;
    }
    sink.accept(run);
    exported++;
    if (standing.seal() == Standing.UNSEALED && unsealed++ < ExportReport.MAX_NAMED_RUNS) {
      report.addUnsealed(key);
    }
    if (standing.imported() && imported++ < ExportReport.MAX_NAMED_RUNS) {
      report.addImported(key);
    }
  }

  @Override
  public void report(Problem problem) {
    if (unreadable++ < ExportReport.MAX_NAMED) {
      report.addUnreadable(problem);
    }
  }
}
