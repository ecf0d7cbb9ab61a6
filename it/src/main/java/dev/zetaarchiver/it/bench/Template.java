package dev.zetaarchiver.it.bench;

import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.run.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real snapshot's JSON, cut at every place that differs between two real jobs. */
final class Template {
  private static final Pattern VARYING =
      Pattern.compile(
          "(?<id>(?<![\\d.])\\d{17,19}(?![\\d.]))"
              + "|(?<time>(?<![\\d.])\\d{13}(?![\\d.]))"
              + "|(?<fingerprint>(?<=Fingerprint\":\")\\w{16})"
              + "|(?<rate>(?<=\")\\d+\\.\\d{3,}(?=\"))"
              + "|(?<count>(?<=(Count|Bytes|TABLE)\":\"|\"(read|written|committed)\":)[1-9]\\d*)"
              + "|(?<wait>(?<=resourceWaitMs\":)\\d+)"
              + "|127\\.0\\.0\\.1|Scripted|Discard|"
              + Pattern.quote(Seeds.TABLE)
              + "|"
              + Seeds.NAME
              + "|"
              + Seeds.MESSAGE);

  private interface Part {
    Object text(Variation job, long[] times);
  }

  private final List<Part> parts = new ArrayList<>();
  private final long[] times;
  private final int length;

  Template(String json) throws IOException {
    Snapshot seed = Json.mapper().readValue(json, Snapshot.class);
    TreeSet<Long> distinct = new TreeSet<>();
    for (Matcher match = VARYING.matcher(json); match.find(); ) {
      if (match.group("time") != null) {
        distinct.add(Math.min(seed.finishTime(), Long.parseLong(match.group())));
      }
    }
    times = distinct.stream().mapToLong(Long::longValue).toArray();
    length = json.length();
    int end = 0;
    for (Matcher match = VARYING.matcher(json); match.find(); end = match.end()) {
      parts.add(literal(json.substring(end, match.start())));
      parts.add(part(match, seed));
    }
    parts.add(literal(json.substring(end)));
  }

  Snapshot fill(Variation job) throws IOException {
    long[] moved = moveTimes(job);
    StringBuilder json = new StringBuilder(2 * length);
    for (Part part : parts) {
      json.append(part.text(job, moved));
    }
    return Json.mapper().readValue(json.toString(), Snapshot.class);
  }

  private Part part(Matcher match, Snapshot seed) {
    String found = match.group();
    if (match.group("id") != null) {
      return found.equals(Long.toString(seed.jobId())) ? (job, times) -> job.jobId : literal(found);
    }
    if (match.group("time") != null) {
      int index = Arrays.binarySearch(times, Math.min(seed.finishTime(), Long.parseLong(found)));
      return (job, times) -> times[index];
    }
    if (match.group("fingerprint") != null) {
      return (job, times) -> job.fingerprint(found);
    }
    if (match.group("rate") != null) {
      double rate = Double.parseDouble(found);
      return (job, times) -> rate * job.rows * 100 / (job.finishTime - job.createTime);
    }
    if (match.group("count") != null) {
      long count = Long.parseLong(found);
      return (job, times) -> count * job.rows / 10;
    }
    if (match.group("wait") != null) {
      return (job, times) -> job.resourceWaitMs;
    }
    return switch (found) {
      case Seeds.NAME -> (job, times) -> job.name;
      case Seeds.MESSAGE -> (job, times) -> job.message();
      case "Scripted" -> (job, times) -> job.source;
      case "Discard" -> (job, times) -> job.sink;
      case Seeds.TABLE -> (job, times) -> job.table;
      default -> (job, times) -> job.worker;
    };
  }

  /** Keeps the order of events, varies each step, and lets the longest step take the time left. */
  private long[] moveTimes(Variation job) {
    double[] steps = new double[times.length];
    int longest = 0;
    double total = 0;
    for (int i = 1; i < times.length; i++) {
      steps[i] = (times[i] - times[i - 1]) * job.random.nextDouble(0.5, 2);
      longest = steps[i] > steps[longest] ? i : longest;
      total += steps[i];
    }
    long duration = job.finishTime - job.createTime;
    steps[longest] += Math.max(0, duration - total);
    double squeeze = Math.min(1, duration / total);
    long[] moved = new long[times.length];
    double elapsed = 0;
    for (int i = 0; i < times.length; i++) {
      elapsed += steps[i] * squeeze;
      moved[i] = job.createTime + Math.round(elapsed);
    }
    return moved;
  }

  private static Part literal(String text) {
    return (job, times) -> text;
  }
}
