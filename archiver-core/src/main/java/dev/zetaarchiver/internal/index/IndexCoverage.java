package dev.zetaarchiver.internal.index;

import dev.zetaarchiver.internal.format.StoredObjects;
import dev.zetaarchiver.internal.io.IoExecutor;
import dev.zetaarchiver.internal.runtime.SharedCache;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.StoreException;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.function.FailablePredicate;

/**
 * Notices that part of the index is gone, without a look at all snapshots. For each day an empty
 * object outside {@code index/} names one line, the day's witness. Segment names then show whether
 * a segment still spans it.
 */
public final class IndexCoverage {
  private static final String ROOT = "coverage/";

  /** The index has once been whole, and every day since then has had a witness. */
  private static final String TRACKED = "tracked";

  /** A rebuild has begun. It may restore the witnesses long before the other lines. */
  private static final String REBUILDING = "rebuilding";

  private final StoredObjects files;
  private final Catalog catalog;
  private final IoExecutor.Task<List<Position>> sampler;

  /** Each with the line that it names, if it is a witness. */
  private final SharedCache<String, Map<String, Optional<Position>>> markers;

  private final SharedCache<String, List<Position>> sample;
  private final SharedCache<String, List<Position>> confirmed;
  private final Set<Long> witnessedDays = ConcurrentHashMap.newKeySet();
  private volatile boolean gapSeen;

  /** {@code sampler} gives a few stored runs, which are the witnesses of an untracked archive. */
  IndexCoverage(
      ArchiveStore store, Catalog catalog, IoExecutor.Task<List<Position>> sampler, Clock clock) {
    this.files = new StoredObjects(store, ROOT, ".*", "", 0);
    this.catalog = catalog;
    this.sampler = sampler;
    this.markers = new SharedCache<>(SharedCache.lasting(Catalog.LISTING_LASTS, clock));
    this.sample = new SharedCache<>(SharedCache.lasting(Duration.ofMinutes(10), clock));
    this.confirmed = new SharedCache<>(SharedCache.lasting(Duration.ofSeconds(1), clock));
  }

  /**
   * True if the index may lack runs that finished at or after this time. A witness speaks for its
   * whole day.
   */
  public boolean hasGap(long oldestKept) throws IOException {
    Predicate<Position> kept = witness -> witness.day() >= Position.dayOf(oldestKept);
    boolean gap = markers().containsKey(REBUILDING) || lost().stream().anyMatch(kept);
    if (gap || gapSeen) {
      // The markers may be older than the listing of the index, or the other way round.
      List<Position> lost =
          confirmed.get(
              ROOT,
              any -> !any.isEmpty(),
              () -> {
                refresh();
                return lost();
              });
      gap = markers().containsKey(REBUILDING) || lost.stream().anyMatch(kept);
    }
    gapSeen = gap;
    return gap;
  }

  /** Returns the last answer of {@link #hasGap}, without I/O. */
  public boolean gapSeen() {
    return gapSeen;
  }

  public boolean isTracked() throws IOException {
    return markers().containsKey(TRACKED);
  }

  /** Makes the next answers come from what the store holds now. */
  public void refresh() {
    markers.invalidateAll();
    sample.invalidateAll();
    catalog.doubt();
  }

  /** Starts to track an archive that has no run yet. */
  public void trackIfEmpty() throws IOException {
    if (sampler.call().isEmpty()) {
      create(TRACKED);
    }
  }

  /** Gives a witness to each day of these indexed lines that has none. */
  public void witness(Collection<Position> lines) throws IOException {
    if (lines.stream().allMatch(line -> witnessedDays.contains(line.day()))) {
      return;
    }
    markers.invalidateAll();
    witnesses(markers()).forEach(witness -> witnessedDays.add(witness.day()));
    for (Position line : lines) {
      if (!witnessedDays.contains(line.day())) {
        create(line.toString());
        witnessedDays.add(line.day());
      }
    }
  }

  /** Gives a witness to each day of the index that has none. */
  public void witnessAllDays() throws IOException {
    witnessedDays.clear();
    witness(
        catalog.current().segments.stream().map(name -> name.newest).collect(Collectors.toList()));
  }

  /** Dismisses the witnesses among lines that are about to be removed. A lost one stays. */
  public void dismiss(Predicate<Position> leaving) throws IOException {
    markers.invalidateAll();
    List<Position> witnesses = witnesses(markers());
    witnesses.removeIf(leaving.negate().or(catalog.current()::lacks));
    delete(witnesses.stream().map(Position::toString).collect(Collectors.toList()));
  }

  public void beginRebuild() throws IOException {
    refresh();
    if (hasGap(Long.MIN_VALUE)) {
      create(REBUILDING);
    }
  }

  /** A lost witness whose run is stored stays: the index has then been hit again meanwhile. */
  public void endRebuild(FailablePredicate<Position, IOException> isStored) throws IOException {
    create(TRACKED);
    refresh();
    List<String> obsolete = new ArrayList<>();
    for (Position witness : lost()) {
      if (!isStored.test(witness)) {
        obsolete.add(witness.toString());
      }
    }
    obsolete.add(REBUILDING);
    delete(obsolete);
    witnessAllDays();
    hasGap(Long.MIN_VALUE);
  }

  private List<Position> lost() throws IOException {
    Map<String, Optional<Position>> known = markers();
    List<Position> witnesses = witnesses(known);
    if (!known.containsKey(TRACKED)) {
      witnesses.addAll(sample.get(ROOT, any -> !any.isEmpty(), sampler));
    }
    View view = catalog.current();
    witnesses.removeIf(witness -> !view.lacks(witness));
    return witnesses;
  }

  private Map<String, Optional<Position>> markers() throws IOException {
    return markers.get(
        ROOT,
        () ->
            files.names("").stream()
                .collect(
                    Collectors.toMap(
                        name -> name, name -> Optional.ofNullable(Position.parse(name)))));
  }

  private static List<Position> witnesses(Map<String, Optional<Position>> markers) {
    List<Position> witnesses = new ArrayList<>();
    markers.values().forEach(marker -> marker.ifPresent(witnesses::add));
    return witnesses;
  }

  private void create(String marker) throws StoreException {
    files.create(marker, new byte[0]);
    markers.invalidateAll();
  }

  private void delete(List<String> keys) throws StoreException {
    if (!keys.isEmpty()) {
      files.delete(keys);
      markers.invalidateAll();
      confirmed.invalidateAll();
      witnessedDays.clear();
    }
  }
}
