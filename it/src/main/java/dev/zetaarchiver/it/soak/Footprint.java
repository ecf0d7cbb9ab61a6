package dev.zetaarchiver.it.soak;

import dev.zetaarchiver.it.harness.Child;
import dev.zetaarchiver.it.harness.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a whole node holds after a full collection, the engine's share included. Needs Linux. */
record Footprint(long heapBytes, long threads, long openFiles) {
  private static final double MIB = 1 << 20;
  private static final long HEAP_SLACK_BYTES = 4 << 20;
  private static final int THREAD_SLACK = 10;
  private static final int FILE_SLACK = 10;

  static Footprint of(Node node) {
    String pid = Long.toString(node.process().pid());
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    // Kept beside the node's logs, to show what grew.
    Path file = node.config().resolveSibling("heap-" + System.currentTimeMillis() + ".txt");
    Child histogram =
        Child.start(new ProcessBuilder(jcmd.toString(), pid, "GC.class_histogram"), file);
    histogram.awaitExit();
    String total =
        histogram
            .out()
            .lines()
            .filter(line -> line.startsWith("Total"))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("jcmd failed. See " + file));
    return new Footprint(
        Long.parseLong(total.split("\\s+")[2]),
        count(Path.of("/proc", pid, "task")),
        count(Path.of("/proc", pid, "fd")));
  }

  /** Prints both measurements and returns what grew. */
  List<String> compare(String node, Footprint before) {
    System.out.printf(
        Locale.ROOT,
        "%-8s  live heap %5.1f -> %5.1f MiB  threads %3d -> %3d  open files %3d -> %3d%n",
        node,
        before.heapBytes / MIB,
        heapBytes / MIB,
        before.threads,
        threads,
        before.openFiles,
        openFiles);
    List<String> grew = new ArrayList<>();
    if (heapBytes > before.heapBytes + HEAP_SLACK_BYTES) {
      grew.add("the heap of " + node + " grew by more than " + (HEAP_SLACK_BYTES >> 20) + " MiB");
    }
    if (threads > before.threads + THREAD_SLACK) {
      grew.add(node + " gained more than " + THREAD_SLACK + " threads");
    }
    if (openFiles > before.openFiles + FILE_SLACK) {
      grew.add(node + " gained more than " + FILE_SLACK + " open files");
    }
    return grew;
  }

  private static long count(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
