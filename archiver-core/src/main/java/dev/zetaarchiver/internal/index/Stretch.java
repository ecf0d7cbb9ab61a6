package dev.zetaarchiver.internal.index;

import java.util.ArrayList;
import java.util.List;

/**
 * Segments whose ranges overlap, and so may hold a run twice. Most stretches are one segment. No
 * run is in two stretches.
 */
final class Stretch {
  final List<SegmentName> segments = new ArrayList<>(1);
  final Position newest;
  private Position oldest;

  private Stretch(SegmentName first) {
    newest = first.newest;
    oldest = first.oldest;
  }

  /** Groups segments that are sorted newest first. */
  static List<Stretch> of(List<SegmentName> names) {
    List<Stretch> stretches = new ArrayList<>();
    Stretch last = null;
    for (SegmentName name : names) {
      if (last == null || name.newest.follows(last.oldest)) {
        last = new Stretch(name);
        stretches.add(last);
      } else if (name.oldest.follows(last.oldest)) {
        last.oldest = name.oldest;
      }
      last.segments.add(name);
    }
    return stretches;
  }

  Position oldest() {
    return oldest;
  }

  /** True if a merge has nothing to gain here. */
  boolean settled() {
    return segments.size() == 1 && segments.get(0).size >= SegmentWriter.FULL_BYTES;
  }
}
