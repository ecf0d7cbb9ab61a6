package dev.zetaarchiver.internal.archive;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.internal.audit.retention.HoldStore;
import dev.zetaarchiver.internal.audit.retention.Keeping;
import dev.zetaarchiver.internal.audit.retention.RetentionState;
import dev.zetaarchiver.internal.audit.seals.Journal;
import dev.zetaarchiver.internal.audit.seals.SealEntry;
import dev.zetaarchiver.internal.backend.Storage;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.format.StoredObjects;
import dev.zetaarchiver.internal.index.Position;
import dev.zetaarchiver.internal.runtime.SharedCache;
import dev.zetaarchiver.store.StoreKey;
import java.io.CharConversionException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.function.FailableFunction;
import org.jspecify.annotations.Nullable;

/** The object {@code archive.json}. */
final class ArchiveInfoFile {
  private static final StoreKey KEY = StoreKey.of("archive.json");
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_ROUNDS = 4;

  final HoldStore holds;
  private final Storage storage;
  private final Journal journal;
  private final SharedCache<StoreKey, RetentionState> recent;
  private volatile @Nullable RetentionState lastRead;
  private volatile RecordedSettings shared = RecordedSettings.none();
  private volatile boolean exists;

  /** A decision about the recorded state. */
  interface Change {
    RetentionState apply(RetentionState recorded) throws IOException;
  }

  ArchiveInfoFile(Storage storage, Journal journal) {
    this.storage = storage;
    this.journal = journal;
    this.holds = new HoldStore(storage.store, journal, storage.clock);
    this.recent = new SharedCache<>(SharedCache.lasting(Duration.ofSeconds(5), storage.clock));
  }

  /** Returns null until the store has answered once. Does no I/O. */
  @Nullable RetentionState lastRead() {
    return lastRead;
  }

  /**
   * Returns the state of at most five seconds ago, or the last sound one if the file is damaged.
   */
  RetentionState retention() throws IOException {
    try {
      return recent.get(KEY, () -> stateOf(parse(fetch())));
    } catch (FormatException e) {
      RetentionState last = lastRead;
      if (last == null || e.newerFormat()) {
        throw e;
      }
      return last;
    }
  }

  Keeping keeping() throws IOException {
    return retention().keeping(holds.recent(), storage);
  }

  /** Returns null until the store has answered once. Does no I/O. */
  @Nullable Keeping lastKeeping() {
    RetentionState state = lastRead;
    return state == null ? null : state.keeping(holds.lastRead(), storage);
  }

  /** True if the index lacks a part in which runs may still be kept. */
  boolean indexHasGap() throws IOException {
    return storage.coverage.hasGap(keeping().oldestKept());
  }

  @Nullable ArchiveInfo read() throws IOException {
    return remember(parse(fetch()));
  }

  /** Refuses an archive of a newer format. It asks the store only until it has had an answer. */
  void prepareToWrite() throws IOException {
    try {
      if (!exists) {
        readOrCreate();
      }
    } catch (FormatException e) {
      // A damaged description is no reason to turn snapshots away.
      if (e.newerFormat()) {
        throw e;
      }
    }
  }

  /** True if the archive is known to have a format that versions 0.1.0 and 0.2.0 refuse. */
  boolean shutsOutEarlierVersions() throws IOException {
    try {
      ArchiveInfo info = read();
      return info != null && info.formatVersion() > 1;
    } catch (FormatException e) {
      return false;
    }
  }

  ArchiveInfo readOrCreate() throws IOException {
    ArchiveInfo info = read();
    if (info != null) {
      return info;
    }
    storage.coverage.trackIfEmpty();
    new StandIns(storage).trustIfEmpty();
    ArchiveInfo ours = fresh();
    ArchiveInfo winner =
        storage.store.create(KEY, Json.mapper().writeValueAsBytes(ours)) ? remember(ours) : read();
    exists = true;
    return winner == null ? ours : winner;
  }

  /** Writes a damaged file anew, without a rule: nobody knows any more which one was in force. */
  void createOrMend() throws IOException {
    try {
      readOrCreate();
    } catch (FormatException e) {
      if (e.newerFormat()) {
        throw e;
      }
      storage.store.replace(KEY, Json.mapper().writeValueAsBytes(fresh()));
    }
  }

  /** Returns the settings of at most five seconds ago. */
  SharedSettings shared() throws IOException {
    retention();
    return lastShared();
  }

  /** As {@link #shared}, by what was last read. Does no I/O. */
  SharedSettings lastShared() {
    return shared.joined();
  }

  /** Records one writer's settings. Where they are as last read, it asks the store nothing. */
  void share(String writer, SharedSettings settings) throws IOException {
    long today = Position.dayOf(storage.clock.millis());
    editShared(
        recorded ->
            recorded.with(
                writer,
                settings,
                today,
                () ->
                    holds.current().stream()
                        .anyMatch(hold -> hold.filter().containsKey("series"))));
  }

  /** Records the cluster of a run that is about to be stored, if it is the first to name one. */
  void noteCluster(String cluster) throws IOException {
    try {
      editShared(
          recorded ->
              recorded.firstCluster() != null
                  ? recorded
                  : ImmutableRecordedSettings.copyOf(recorded).withFirstCluster(cluster));
    } catch (FormatException e) {
      // A damaged description is no reason to turn snapshots away.
    }
  }

  private void editShared(FailableFunction<RecordedSettings, RecordedSettings, IOException> change)
      throws IOException {
    RecordedSettings known = shared;
    if (!change.apply(known).equals(known)) {
      edit(info -> info.withShared(change.apply(sharedIn(info))));
    }
  }

  /** Records a change of the retention, and returns the state that holds afterwards. */
  RetentionState update(Change change) throws IOException {
    return stateOf(
        edit(
            info -> {
              RetentionState next = change.apply(stateOf(info));
              return info.withRetention(next.rule())
                  .withRule(null)
                  .withCutoff(next.cutoff())
                  .withTime(next.time())
                  .withProposal(next.proposal());
            }));
  }

  /**
   * An archive of an earlier format gets the present one. The store has no conditional replace, so
   * the file is read just before the write and after it, and the change is decided again whenever
   * the file differs.
   */
  private @Nullable ArchiveInfo edit(
      FailableFunction<ImmutableArchiveInfo, ArchiveInfo, IOException> change) throws IOException {
    JsonNode json = fetch();
    for (int round = 1; ; round++) {
      ArchiveInfo info = remember(parse(json));
      if (json == null || info == null) {
        return null;
      }
      ArchiveInfo next =
          change.apply(
              ImmutableArchiveInfo.copyOf(info).withFormatVersion(ArchiveInfo.FORMAT_VERSION));
      if (next.equals(info)) {
        return info;
      }
      if (round == MAX_ROUNDS) {
        throw storage.crossed("/" + KEY + " keeps changing.");
      }
      JsonNode latest = fetch();
      if (json.equals(latest)) {
        // Fields of a later release stay.
        ObjectNode changed = json.deepCopy();
        changed.remove("rule");
        changed.setAll(Json.mapper().<ObjectNode>valueToTree(next));
        announce(stateOf(info), stateOf(next));
        storage.store.replace(KEY, Json.mapper().writeValueAsBytes(changed));
        latest = fetch();
      }
      json = latest;
    }
  }

  private void announce(RetentionState before, RetentionState after) throws IOException {
    if (!Objects.equals(before.rule(), after.rule())
        || !Objects.equals(before.proposal(), after.proposal())) {
      ObjectNode details =
          Json.mapper()
              .createObjectNode()
              .putPOJO("before", before.rule())
              .putPOJO("rule", after.rule())
              .putPOJO("proposal", after.proposal());
      journal.append(SealEntry.of(SealEntry.RETENTION).details(details).build());
    }
  }

  private @Nullable JsonNode fetch() throws IOException {
    try {
      byte[] stored = StoredObjects.read(storage.store, KEY, MAX_BYTES);
      return stored == null ? null : Json.mapper().readTree(stored);
    } catch (JsonProcessingException | CharConversionException e) {
      throw unreadable(e);
    }
  }

  private @Nullable ArchiveInfo parse(@Nullable JsonNode json) throws FormatException {
    try {
      ArchiveInfo info = null;
      if (json != null) {
        FormatException.requireReadable(
            json.path("formatVersion").asLong(), ArchiveInfo.FORMAT_VERSION);
        info = Json.mapper().treeToValue(json, ArchiveInfo.class);
      }
      RecordedSettings recorded = sharedIn(info);
      if (!recorded.equals(shared)) {
        useShared(recorded);
      }
      exists = info != null;
      lastRead = stateOf(info);
      return info;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private @Nullable ArchiveInfo remember(@Nullable ArchiveInfo info) {
    recent.put(KEY, stateOf(info));
    return info;
  }

  private synchronized void useShared(RecordedSettings recorded) {
    storage.index.seriesRules = recorded.seriesRules();
    shared = recorded;
  }

  private static RecordedSettings sharedIn(@Nullable ArchiveInfo info) {
    return ObjectUtils.getIfNull(info == null ? null : info.shared(), RecordedSettings.none());
  }

  private static RetentionState stateOf(@Nullable ArchiveInfo info) {
    return info == null ? RetentionState.none() : info.retentionState();
  }

  private static ArchiveInfo fresh() {
    return ImmutableArchiveInfo.builder()
        .formatVersion(ArchiveInfo.FORMAT_VERSION)
        .archiveId(UUID.randomUUID().toString())
        .build();
  }

  private FormatException unreadable(IOException e) {
    boolean newer = e instanceof FormatException && ((FormatException) e).newerFormat();
    String advice =
        "damaged. Restore it, or start the engine, which writes it anew with a new archive id.";
    return new FormatException(
        storage.store.location() + "/" + KEY + ": " + (newer ? e.getMessage() : advice), e);
  }
}
