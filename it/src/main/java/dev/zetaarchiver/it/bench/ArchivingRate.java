package dev.zetaarchiver.it.bench;

import java.util.List;

final class ArchivingRate {
  static List<Row> measure(Workspace w) {
    throw new UnsupportedOperationException();
  }
}
