package dev.zetaarchiver.internal.typed;

import java.util.Collection;
import java.util.Optional;

/** Finds the name that a mistyped one was meant to be. */
public final class Suggestions {
  private Suggestions() {}

  /**
   * Returns the known name that is a few keystrokes away, or that holds or is part of the typed.
   */
  private static Optional<String> closest(String typed, Collection<String> known) {
    String word = Words.fold(typed);
    String best = null;
    int bestDistance = Integer.MAX_VALUE;
    for (String name : known) {
      String candidate = Words.fold(name);
      int distance = distance(word, candidate);
      boolean near = distance <= Math.max(1, candidate.length() / 4);
      boolean part =
          Math.min(word.length(), candidate.length()) >= 4
              && (candidate.contains(word) || word.contains(candidate));
      if ((near || part) && distance < bestDistance) {
        best = name;
        bestDistance = distance;
      }
    }
    return Optional.ofNullable(best);
  }

  /** Returns a sentence that suggests the closest name, or else lists them all. */
  public static String didYouMean(String typed, Collection<String> known) {
    return closest(typed, known)
        .map(name -> "Did you mean " + name + "?")
        .orElseGet(() -> "Use one of: " + String.join(", ", known) + ".");
  }

  /** Counts insertions, deletions, substitutions and swaps of neighbours. */
  static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int best = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        best = Math.min(best, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          best = Math.min(best, cost[i - 2][j - 2] + 1);
        }
        cost[i][j] = best;
      }
    }
    return cost[a.length()][b.length()];
  }

  /** Tells whether two names are the same but for at most two keystrokes. */
  public static boolean isTypoOf(String typed, String name) {
    return distance(Words.fold(typed), Words.fold(name)) <= 2;
  }
}
