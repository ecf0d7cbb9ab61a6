package dev.zetaarchiver.internal.index;

import dev.zetaarchiver.internal.fetch.Workers;
import dev.zetaarchiver.internal.model.RunKey;
import dev.zetaarchiver.internal.model.RunSummary;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.StoreException;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The summaries of all runs, in immutable segments under {@code index/}. Safe for many threads. */
public final class Index {
  private static final int MAX_ATTEMPTS = 20;

  final Segments segments;
  final Catalog catalog;
  private final Workers readers;

  public Index(ArchiveStore store, Clock clock, Workers readers) {
    this.segments = new Segments(store);
    this.catalog = new Catalog(store, clock);
    this.readers = readers;
  }

  /** Starts a walk of which about {@code expected} entries will be taken. */
  public Scan search(
      JobFilter filter,
      long oldestKept,
      @Nullable Position after,
      int expected,
      List<RunSummary> extra)
      throws IOException {
    return scan(new Selection(filter, oldestKept), SegmentLoader.Caching.KEEP, expected)
        .with(unstored(extra))
        .over(catalog, after);
  }

  /** Starts a walk to the end, of what the store holds now. */
  public Scan walk(JobFilter filter, long oldestKept) throws IOException {
    catalog.changed();
    return scan(new Selection(filter, oldestKept), SegmentLoader.Caching.NONE, Scan.LONG_BATCH)
        .over(catalog, null);
  }

  /** Returns those of the entries whose runs the index lacks, in order. */
  public List<IndexEntry> absent(List<IndexEntry> entries) throws IOException {
    catalog.changed();
    return onOneView(view -> absent(view, sortedDistinct(entries)));
  }

  /** Takes entries that are in order. It reads only the segments whose ranges hold one. */
  List<IndexEntry> absent(Catalog.View view, List<IndexEntry> entries) throws IOException {
    if (entries.isEmpty()) {
      return entries;
    }
    List<SegmentName> candidates = new ArrayList<>();
    for (SegmentName name : view.segments) {
      int beyond = Selection.firstAfter(entries, name.oldest);
      if (beyond > 0 && name.covers(entries.get(beyond - 1).position())) {
        candidates.add(name);
      }
    }
    Map<Position, IndexEntry> absent = new LinkedHashMap<>();
    entries.forEach(entry -> absent.put(entry.position(), entry));
    Position last = entries.get(entries.size() - 1).position();
    try (Scan scan =
        scan(Selection.everything(), SegmentLoader.Caching.KEEP, Scan.LONG_BATCH)
            .over(candidates, null)) {
      for (IndexEntry e = scan.next(); e != null && !e.position().follows(last); e = scan.next()) {
        absent.remove(e.position());
      }
    }
    return new ArrayList<>(absent.values());
  }

  Scan scan(Selection selection, SegmentLoader.Caching caching, int batchSize) {
    return new Scan(
        new SegmentLoader(segments, readers, selection, caching),
        selection,
        Math.max(1, Math.min(batchSize, Scan.LONG_BATCH)));
  }

  interface Reading<T> {
    T from(Catalog.View view) throws IOException;
  }

  /** Runs a reading that must see one set of segments, anew if a merge takes one away. */
  <T> T onOneView(Reading<T> reading) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return reading.from(attempt == 1 ? catalog.current() : catalog.refresh());
      } catch (Segments.Gone e) {
        requireAttemptsLeft(attempt, e);
      }
    }
  }

  static void requireAttemptsLeft(int attempt, Segments.Gone gone) throws StoreException {
    if (attempt >= MAX_ATTEMPTS) {
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE,
          "The index keeps changing while it is read. Try again. " + gone.getMessage(),
          gone);
    }
  }

  static List<IndexEntry> unstored(List<RunSummary> runs) {
    Map<RunKey, IndexEntry> entries = new HashMap<>();
    for (RunSummary run : runs) {
      entries.put(run.key(), IndexEntry.unstored(run));
    }
    return sortedDistinct(entries.values());
  }

  static List<IndexEntry> sortedDistinct(Collection<IndexEntry> entries) {
    Set<IndexEntry> sorted = new TreeSet<>(IndexEntry.NEWEST_FIRST);
    sorted.addAll(entries);
    return new ArrayList<>(sorted);
  }
}
