package dev.zetaarchiver.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

/**
 * Java text can hold half of a surrogate pair, which is no Unicode. One such escape makes a strict
 * JSON reader refuse the whole document.
 */
final class Surrogates {
  private static final byte[] REPLACEMENT = "\\uFFFD".getBytes(US_ASCII);

  private Surrogates() {}

  /** Replaces each escaped half in generated JSON, in place. Returns true if there was one. */
  static boolean replaceHalves(byte[] json) {
    boolean replaced = false;
    int at = 0;
    while (at < json.length) {
      if (json[at] != '\\') {
        at++;
        continue;
      }
      char escaped = escapeAt(json, at);
      if (Character.isSurrogatePair(escaped, escapeAt(json, at + REPLACEMENT.length))) {
        at += REPLACEMENT.length;
      } else if (Character.isSurrogate(escaped)) {
        System.arraycopy(REPLACEMENT, 0, json, at, REPLACEMENT.length);
        replaced = true;
      }
      at += 2;
    }
    return replaced;
  }

  private static char escapeAt(byte[] json, int at) {
    if (at + REPLACEMENT.length > json.length || json[at] != '\\' || json[at + 1] != 'u') {
      return 0;
    }
    int code = 0;
    for (int i = 2; i < REPLACEMENT.length; i++) {
      code = code * 16 + Character.digit(json[at + i], 16);
    }
    return (char) code;
  }
}
