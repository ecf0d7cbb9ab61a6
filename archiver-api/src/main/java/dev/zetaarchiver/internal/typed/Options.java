package dev.zetaarchiver.internal.typed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Named values as people type them. Letter case, quotes, spaces and the separators within a name
 * make no difference, and an empty value counts as absent. Ask for every option, then call {@link
 * #rejectUnknown}. Each method throws an {@link IllegalArgumentException} that names the key and
 * the fix. It shows the value only for a typed option, so read secrets with {@link #text}.
 */
public final class Options {
  private static final List<String> TRUE = Arrays.asList("true", "yes", "y", "on", "1");
  private static final List<String> FALSE = Arrays.asList("false", "no", "n", "off", "0");

  private final String keyPrefix;
  private final Map<String, String> values;
  private final Set<String> unread;
  private final Set<String> known = new LinkedHashSet<>();

  private Options(String keyPrefix, Map<String, String> values) {
    this.keyPrefix = keyPrefix;
    this.values = new LinkedHashMap<>(values);
    this.unread = new LinkedHashSet<>(values.keySet());
  }

  /** Reads a backend's options. */
  public static Options of(Map<String, String> values) {
    return new Options("options.", values);
  }

  /** Reads values whose keys messages show after {@code keyPrefix}. */
  public static Options of(String keyPrefix, Map<String, String> values) {
    return new Options(keyPrefix, values);
  }

  /** Returns the value under the name or any alias, or null. Two that disagree are an error. */
  public @Nullable String text(String name, String... aliases) {
    String key = find(name, aliases);
    return key == null ? null : valueOf(key);
  }

  /** Returns the parsed value, or null. The parser's message gives the cause and the fix. */
  public <T> @Nullable T parsed(String name, Function<String, T> parser, String... aliases) {
    String key = find(name, aliases);
    if (key == null) {
      return null;
    }
    try {
      return parser.apply(valueOf(key));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          shown(key) + " is \"" + firstLine(valueOf(key)) + "\". " + e.getMessage(), e);
    }
  }

  public boolean flag(String name, boolean fallback, String... aliases) {
    Boolean value = parsed(name, Options::parseFlag, aliases);
    return value == null ? fallback : value;
  }

  public int number(String name, int fallback, int min, int max, String... aliases) {
    Integer value = parsed(name, text -> parseNumber(text, min, max), aliases);
    return value == null ? fallback : value;
  }

  /** Takes the options not yet asked for whose keys start with {@code prefix}, keys as typed. */
  public Map<String, String> startingWith(String prefix) {
    Map<String, String> taken = new LinkedHashMap<>();
    for (String key : new ArrayList<>(unread)) {
      if (Words.clean(key).regionMatches(true, 0, prefix, 0, prefix.length())) {
        taken.put(Words.clean(key), valueOf(key));
        unread.remove(key);
      }
    }
    return taken;
  }

  /** Fails if there is an option that nobody asked for. */
  public void rejectUnknown() {
    if (!unread.isEmpty()) {
      String key = unread.iterator().next();
      throw new IllegalArgumentException(
          shown(key) + " is not a known setting. " + Suggestions.didYouMean(nameOf(key), known));
    }
  }

  private @Nullable String find(String name, String... aliases) {
    known.add(name);
    List<String> names = new ArrayList<>(Arrays.asList(aliases));
    Collections.addAll(names, name);
    names.replaceAll(Words::fold);
    String found = null;
    for (String key : values.keySet()) {
      if (!names.contains(Words.fold(key))) {
        continue;
      }
      unread.remove(key);
      if (valueOf(key).isEmpty()) {
        continue;
      }
      if (found != null && !valueOf(found).equals(valueOf(key))) {
        throw new IllegalArgumentException(
            shown(found) + " and " + shown(key) + " are one setting with two values. Keep one.");
      }
      found = key;
    }
    return found;
  }

  private String valueOf(String key) {
    return Words.clean(values.getOrDefault(key, ""));
  }

  private String shown(String key) {
    return keyPrefix + nameOf(key);
  }

  // In "secret-key=abc" or "secret-key:abc" the value has become part of the key.
  private static String nameOf(String key) {
    return firstLine(Words.clean(key).replaceFirst("(?s)([=:]).*", "$1..."));
  }

  private static String firstLine(String text) {
    return text.replaceFirst("(?s)\\R.*", "...");
  }

  private static boolean parseFlag(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    if (!TRUE.contains(word) && !FALSE.contains(word)) {
      throw new IllegalArgumentException("Write true or false.");
    }
    return TRUE.contains(word);
  }

  private static int parseNumber(String text, int min, int max) {
    if (text.matches("[+-]?\\d{1,18}")) {
      long number = Long.parseLong(text);
      if (number >= min && number <= max) {
        return (int) number;
      }
    }
    throw new IllegalArgumentException("Write a whole number from " + min + " to " + max + ".");
  }
}
