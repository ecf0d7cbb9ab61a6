package dev.zetaarchiver.internal.index;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.zetaarchiver.internal.format.Cold;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.format.Sha256;
import dev.zetaarchiver.internal.parsing.Words;
import dev.zetaarchiver.internal.runtime.ReadAhead;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreKey;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the columns of past days, and on the way renews the lines that earlier releases wrote. Any
 * number of processes may do so, and may be killed at any point.
 */
public final class ColumnKeeper {
  /** A late run, an erasure or a sweep has a whole stretch made again, which these bound. */
  private static final int MAX_RUNS = 64 * 1024;

  private static final long MAX_LINE_BYTES = 64 << 20;
  private static final int MAX_DAYS = 31;
  private static final Set<Column> ALL = EnumSet.allOf(Column.class);

  private final Index index;

  /** Those with a damaged line or a cold snapshot get no columns, which would hide that. */
  private final Set<Stretch> damagedParts = ConcurrentHashMap.newKeySet();

  /** The segments whose lines or columns wait for a cold snapshot, as this process has found. */
  public final Map<StoreKey, FormatException> waiting = new ConcurrentHashMap<>();

  public ColumnKeeper(Index index) {
    this.index = index;
  }

  /** Deletes the files whose segments have changed, or that are damaged; or else all of them. */
  public void prune(boolean all) throws IOException {
    View view = index.catalog.listed();
    Set<StoreKey> obsolete = view.columnFiles.stream().map(file -> file.key).collect(toSet());
    for (Stretch stretch : all ? Collections.<Stretch>emptyList() : view.stretches) {
      stretch.files.stream()
          .map(file -> file.key)
          .filter(key -> !index.columns.damaged.contains(key))
          .forEach(obsolete::remove);
    }
    if (!obsolete.isEmpty()) {
      index.catalog.publish(Collections.emptyList(), obsolete);
      index.columns.damaged.removeAll(obsolete);
    }
  }

  /** Does the work for one stretch, the newest first, and returns false if there was none to do. */
  public boolean advance(long now) throws IOException {
    new SegmentMerger(index).tidy(now);
    List<Stretch> group = nextGroup(index.catalog.current(), now);
    try {
      if (!group.isEmpty() && !renewLines(group)) {
        store(
            Stretch.of(
                group.stream().flatMap(stretch -> stretch.segments.stream()).collect(toList()),
                Collections.emptyList()));
      }
    } catch (Gone e) {
      // Another process has changed the stretch, and the next step starts from that.
    } catch (StoreException e) {
      waiting.put(group.get(0).segments.get(0).key, Cold.require(e));
      damagedParts.addAll(group);
    }
    prune(/* all= */ false);
    return !group.isEmpty();
  }

  /** Groups are filled from the oldest, so that a new day changes only the newest. */
  private List<Stretch> nextGroup(View view, long now) {
    List<Stretch> past = View.within(view.stretches, Range.before(Position.startOfDay(now)));
    List<Stretch> due = Collections.emptyList();
    for (int to = past.size(), from; to > 0; to = Math.min(from, to - 1)) {
      long runs = 0;
      long bytes = 0;
      for (from = to; from > 0 && !damagedParts.contains(past.get(from - 1)); from--) {
        Stretch next = past.get(from - 1);
        runs += next.runs();
        bytes += SegmentMerger.bytesOf(next.segments);
        if (runs > MAX_RUNS
            || bytes > MAX_LINE_BYTES
            || next.first.day() - past.get(to - 1).last.day() >= MAX_DAYS) {
          break;
        }
      }
      if (to - from > 1 || (to - from == 1 && past.get(from).files.isEmpty())) {
        due = past.subList(from, to);
      }
    }
    return due;
  }

  /**
   * Returns true if it has rewritten a segment or set one aside. A line that its snapshot
   * contradicts stays.
   */
  private boolean renewLines(List<Stretch> group) throws IOException {
    boolean renewed = false;
    for (Stretch part : group) {
      Map<Position, IndexEntry> lines = new HashMap<>();
      Queue<FormatException> cold = new ConcurrentLinkedQueue<>();
      if (part.files.isEmpty()) {
        try (IndexScan scan = index.linesOf(part, IndexScan.Caching.NONE)) {
          ReadAhead.forEach(
              index.readers,
              ReadAhead.select(scan::next, line -> line.isOutdated() ? line : null),
              IndexEntry::snapshotSize,
              line -> {
                try {
                  return Optional.ofNullable(index.originals.ifIndexed(line, line::renewedFrom))
                      .filter(line::agreesWith);
                } catch (StoreException e) {
                  cold.add(Cold.require(e));
                  return Optional.<IndexEntry>empty();
                }
              },
              (line, better) -> better.ifPresent(same -> lines.put(line.position(), same)));
          if (!scan.damaged().isEmpty()) {
            damagedParts.add(part);
            return true;
          }
        }
      }
      if (!lines.isEmpty()) {
        new SegmentMerger(index).replace(part, lines);
        renewed = true;
      } else if (!cold.isEmpty()) {
        String runs = "it waits for " + Words.count(cold.size(), "snapshot") + ", such as ";
        waiting.put(
            part.segments.get(0).key,
            new FormatException(runs + cold.element().getMessage(), cold.element()));
        damagedParts.add(part);
        renewed = true;
      }
    }
    return renewed;
  }

  private void store(Stretch stretch) throws IOException {
    Map<Boolean, byte[]> files = encode(stretch);
    if (files.isEmpty()
        || files.values().stream().anyMatch(file -> file.length > ColumnFile.MAX_BYTES)) {
      damagedParts.addAll(Stretch.partsOf(stretch.segments));
      damagedParts.addAll(
          View.within(
              index.catalog.current().stretches,
              new Range(stretch.oldest(), stretch.newest() + 1)));
      return;
    }
    List<StoreKey> keys = new ArrayList<>();
    for (Map.Entry<Boolean, byte[]> file : files.entrySet()) {
      keys.add(ColumnFile.keyOf(stretch, file.getKey(), file.getValue()));
      index.store.replace(keys.get(keys.size() - 1), file.getValue());
    }
    index.catalog.publish(keys, Collections.emptyList());
  }

  /** Returns the files by whether they hold the failures, or none if a line cannot be read. */
  private Map<Boolean, byte[]> encode(Stretch stretch) throws IOException {
    ColumnCodec failures = new ColumnCodec();
    ColumnCodec others = new ColumnCodec();
    Map<Boolean, byte[]> files = new HashMap<>();
    if (index.columns.derive(
        stretch,
        /* failuresOnly= */ false,
        /* exact= */ true,
        ALL,
        (line, row) -> (line.mayHaveCause() ? failures : others).add(row))) {
      files.put(true, failures.finish());
      files.put(false, others.finish());
    }
    return files;
  }

  /** Makes each file again from its lines. Returns those that differ, each with the reason. */
  public Map<StoreKey, FormatException> check() throws IOException {
    Map<StoreKey, FormatException> wrong = new LinkedHashMap<>();
    for (Stretch stretch : index.catalog.listed().stretches) {
      try {
        Map<Boolean, byte[]> right =
            stretch.files.isEmpty() ? Collections.emptyMap() : encode(stretch);
        for (ColumnFile file : stretch.files) {
          try {
            compare(index.columns.fetch(file), right.get(file.failures), stretch.runs());
          } catch (FormatException e) {
            wrong.put(file.key, e);
          }
        }
      } catch (Gone e) {
        // The stretch has changed, and its files are obsolete.
      } catch (StoreException e) {
        wrong.put(stretch.files.get(0).key, Cold.require(e));
      }
    }
    return wrong;
  }

  private static void compare(byte[] stored, byte @Nullable [] right, long maxRows)
      throws FormatException {
    for (Column column :
        right == null || Arrays.equals(stored, right) ? EnumSet.noneOf(Column.class) : ALL) {
      if (!valuesOf(stored, column, maxRows)
          .equals(valuesOf(requireNonNull(right), column, maxRows))) {
        throw new FormatException(
            "its column "
                + column.name().toLowerCase(Locale.ROOT)
                + " differs from the index's lines");
      }
    }
  }

  private static List<Object> valuesOf(byte[] file, Column column, long maxRows)
      throws FormatException {
    Block block = ColumnCodec.read(file, EnumSet.of(column), maxRows);
    Vector vector = block.get(column);
    List<String> texts =
        column.isText()
            ? ((TextVector) vector).map(text -> Sha256.of(text.getBytes(StandardCharsets.UTF_8)))
            : null;
    return IntStream.range(0, block.rows)
        .<Object>mapToObj(row -> texts == null ? vector.get(row) : texts.get((int) vector.get(row)))
        .collect(toList());
  }
}
