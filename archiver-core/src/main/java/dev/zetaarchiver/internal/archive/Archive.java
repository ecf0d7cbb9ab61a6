package dev.zetaarchiver.internal.archive;

import dev.zetaarchiver.internal.audit.retention.Eraser;
import dev.zetaarchiver.internal.audit.retention.Receipts;
import dev.zetaarchiver.internal.audit.seals.Journal;
import dev.zetaarchiver.internal.audit.seals.KeySource;
import dev.zetaarchiver.internal.audit.seals.Seals;
import dev.zetaarchiver.internal.backend.ChatStore;
import dev.zetaarchiver.internal.backend.OpenRunStore;
import dev.zetaarchiver.internal.backend.Storage;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.format.SeriesRules;
import dev.zetaarchiver.internal.format.StoredObjects;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.index.Scan;
import dev.zetaarchiver.internal.insights.Insights;
import dev.zetaarchiver.internal.insights.Mutes;
import dev.zetaarchiver.internal.io.IoExecutor;
import dev.zetaarchiver.internal.run.RunKey;
import dev.zetaarchiver.internal.run.RunSummary;
import dev.zetaarchiver.internal.run.Snapshot;
import dev.zetaarchiver.internal.runtime.ReadAhead;
import dev.zetaarchiver.internal.runtime.Uptime;
import dev.zetaarchiver.store.ArchiveStore;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.lang3.function.FailableBiConsumer;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.apache.commons.lang3.tuple.Pair;
import org.jspecify.annotations.Nullable;

/**
 * The archive in one store. It is safe for many threads and beside other processes, asks the store
 * nothing unless it is called, and hides expired runs everywhere. A failure is a {@link
 * StoreException} or a {@link FormatException}.
 */
public final class Archive implements AutoCloseable {
  /** How many snapshots of a write are sent at once. */
  public static final int WRITE_CONCURRENCY = Storage.CONCURRENCY;

  private final Storage storage;
  private final ArchiveInfoFile info;
  private final RunLookup lookup;
  private final OpenRunStore openRuns;
  private final RetentionKeeper retention;
  private final IndexKeeper index;
  private final Receipts receipts;
  private final Seals seals;
  private final Eraser eraser;
  private final Audit audit;
  private final Mutes mutes;
  private final Insights insights;

  /** A withdrawal must not delete the real ending that this process stores meanwhile. */
  private final ReadWriteLock withdrawing = new ReentrantReadWriteLock();

  /** Takes the clock against which {@code clock} is checked before a run expires. */
  public Archive(ArchiveStore store, Clock clock, Uptime uptime, KeySource keys) {
    Journal journal = new Journal(store, keys, clock);
    this.storage = new Storage(store, clock, uptime);
    this.receipts = new Receipts(storage);
    this.info = new ArchiveInfoFile(storage, journal);
    this.openRuns = new OpenRunStore(storage, receipts::erasedAmong);

    this.lookup = new RunLookup(storage);
    this.seals = new Seals(storage, journal, info::keeping);
    this.eraser = new Eraser(storage, receipts, openRuns, info.holds, journal);
    this.audit = new Audit(seals, info, eraser, lookup);
    this.retention = new RetentionKeeper(storage, info, journal, eraser);
    this.index = new IndexKeeper(storage, info, seals);
    this.mutes = new Mutes(store, clock);
    this.insights =
        new Insights(scan(), clock, mutes, () -> info.shared().expect(), this::readWithoutLogs);
  }

  /** Does no I/O. Closing the archive closes the store. */
  public static Archive open(ArchiveStore store, Clock clock) {
    return open(store, clock, KeySource.NONE);
  }

  /** Opens an archive in which this process signs what it seals and changes. */
  public static Archive open(ArchiveStore store, Clock clock, KeySource keys) {
    return new Archive(store, clock, Uptime.SYSTEM, keys);
  }

  public Audit audit() {
    return audit;
  }

  public RetentionKeeper retention() {
    return retention;
  }

  public IndexKeeper index() {
    return index;
  }

  /** Tells which runs must not be stored or served again. */
  public Receipts receipts() {
    return receipts;
  }

  public String location() {
    return storage.store.location();
  }

  /** Returns the copies of the runs that have not ended. They are in no list or export. */
  public OpenRunStore openRuns() {
    return openRuns;
  }

  /** Returns the objects that say of which overdue runs somebody has been told. */
  public StoredObjects overdueMarks() {
    return new StoredObjects(storage.store, "overdue/", "[0-9a-f]{16}-[0-9a-f]{16}", "", 64);
  }

  public Mutes mutes() {
    return mutes;
  }

  /** Returns what local jobs leave each other to pace a chat. */
  public ChatStore chats() {
    return storage.chats;
  }

  /** Returns what many runs show together. */
  public Insights insights() {
    return insights;
  }

  /** Returns the threads for reads that can overlap. */
  public IoExecutor readers() {
    return storage.readers;
  }

  /** Reads {@code archive.json}; empty if there is no archive here. */
  public Optional<ArchiveInfo> info() throws IOException {
    return Optional.ofNullable(info.read());
  }

  /** Creates {@code archive.json}, without a rule, if it is absent. */
  public ArchiveInfo initialize() throws IOException {
    return info.readOrCreate();
  }

  /** Returns the rules by which runs get their series, as they were last read. Does no I/O. */
  public SeriesRules seriesRules() {
    return storage.index.seriesRules;
  }

  /** Returns what this process last learned. Does no I/O. */
  public ArchiveStatus status() {
    return retention
        .status(storage.coverage.gapSeen(), audit.warning())
        .withUnusableSchedules(info.lastShared().unusableSchedules());
  }

  /** Stores and indexes runs. It never throws, and is safe to repeat. */
  public WriteReport write(List<EncodedSnapshot> batch) {
    return write(batch, /* importing= */ false);
  }

  /** As {@link #write}, for runs from elsewhere, which the chain marks as such. */
  public WriteReport importRuns(List<EncodedSnapshot> batch) {
    return write(batch, /* importing= */ true);
  }

  private WriteReport write(List<EncodedSnapshot> batch, boolean importing) {
    withdrawing.readLock().lock();
    try {
      return new BatchWrite(storage, info, seals.journal, importing).run(batch, receipts);
    } finally {
      withdrawing.readLock().unlock();
      batch.forEach(snapshot -> lookup.written(snapshot.snapshot()));
    }
  }

  /** Removes a run's ending if it is still a presumed loss, and returns whether it was. */
  public boolean withdraw(RunKey run) throws IOException {
    withdrawing.writeLock().lock();
    try {
      return eraser.withdraw(run);
    } finally {
      withdrawing.writeLock().unlock();
      lookup.forget(run);
    }
  }

  /** Finds a run of a job. With no run id, that is its newest accepted run, or else its newest. */
  public Optional<ArchivedRun> find(long jobId, @Nullable Long runId) throws IOException {
    return lookup.find(jobId, runId, info.keeping());
  }

  /** Reads a run whose key is known, with at most one request. */
  public Optional<Snapshot> read(RunKey key) throws IOException {
    return Optional.ofNullable(lookup.read(key, info.keeping(), /* withLogs= */ true));
  }

  /** As {@link #read}, for a list: the run's log is neither parsed nor cached. */
  public Optional<Snapshot> readWithoutLogs(RunKey key) throws IOException {
    return Optional.ofNullable(lookup.read(key, info.keeping(), /* withLogs= */ false));
  }

  /** Returns a scan of the runs that have not expired. Does no I/O. */
  public Scan scan() {
    return storage.index.scan(info::keeping);
  }

  /**
   * Hands over every matching run with its whole JSON on one line: newest first, on this thread,
   * and in constant memory.
   */
  public ExportReport export(
      JobFilter filter, FailableBiConsumer<RunSummary, byte[], IOException> sink)
      throws IOException {
    return export(filter, Pair::of, run -> sink.accept(run.getLeft(), run.getRight()));
  }

  /** As the other export, but converts each run and its stored summary on several threads first. */
  public <T> ExportReport export(
      JobFilter filter,
      FailableBiFunction<RunSummary, byte[], T, FormatException> convert,
      ReadAhead.Step<T> sink)
      throws IOException {
    return new SnapshotExporter<>(storage, info, filter, convert, sink).run(seals);
  }

  @Override
  public void close() {
    storage.close();
  }
}
