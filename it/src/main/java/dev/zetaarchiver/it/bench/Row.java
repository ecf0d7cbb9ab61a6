package dev.zetaarchiver.it.bench;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line of the report. */
record Row(String measure, String ours, String beside, String ratio, String target, String result) {

  static Comparison of(String measure, Unit unit, double ours, String peer, double theirs) {
    return new Comparison(measure, unit, ours, peer, theirs);
  }

  static String verdict(boolean met) {
    return met ? "met" : "**missed**";
  }

  String markdown() {
    return Stream.of(measure, ours, beside, ratio, target, result)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |"));
  }

  /** Two figures in one unit, which a target turns into a row. */
  record Comparison(String measure, Unit unit, double ours, String peer, double theirs) {
    Comparison {
      if (!(ours > 0 && theirs > 0)) {
        throw new IllegalArgumentException(measure + " gave " + ours + " beside " + theirs);
      }
    }

    Row timesFaster(double times) {
      return lower(times, "× faster");
    }

    Row timesSmaller(double times) {
      return lower(times, "× smaller");
    }

    Row atMostTimes(double times) {
      return row(
          Unit.digits(ours / theirs) + "×",
          "at most " + Unit.digits(times) + "×",
          verdict(ours <= theirs * times));
    }

    Row atMostPercentMore(int percent) {
      return row(
          percentMore(),
          "at most +" + percent + "%",
          verdict(ours * 100 <= theirs * (100 + percent)));
    }

    Row atLeastPercent(int percent) {
      return row(
          Unit.digits(100 * ours / theirs) + "%",
          "at least " + percent + "%",
          verdict(ours * 100 >= theirs * percent));
    }

    Row atMostMore(double extra) {
      return row(
          (ours < theirs ? "" : "+") + unit.format(ours - theirs),
          "at most +" + unit.format(extra),
          verdict(ours - theirs <= extra));
    }

    /** A figure that explains another and has no target of its own. */
    Row withoutTarget() {
      return row(percentMore(), "none", "");
    }

    Row fasterWithoutTarget() {
      return row(Unit.digits(theirs / ours) + "× faster", "none", "");
    }

    private String percentMore() {
      return String.format(Locale.ROOT, "%+.1f%%", 100 * (ours / theirs - 1));
    }

    private Row lower(double times, String words) {
      return row(
          Unit.digits(theirs / ours) + words,
          Unit.digits(times) + words,
          verdict(ours * times <= theirs));
    }

    private Row row(String ratio, String target, String result) {
      return new Row(
          measure, unit.format(ours), peer + ": " + unit.format(theirs), ratio, target, result);
    }
  }
}
