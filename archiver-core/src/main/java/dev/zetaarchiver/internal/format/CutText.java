package dev.zetaarchiver.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Text cut to a size, counting a character as three bytes. */
final class CutText {
  private final String original;
  private final String text;

  private CutText(String original, String text) {
    this.original = original;
    this.text = text;
  }

  static CutText head(String text, int maxBytes) {
    return new CutText(text, Summaries.head(text, maxBytes / 3));
  }

  static CutText headAndTail(String text, int maxBytes) {
    if (text.getBytes(UTF_8).length <= maxBytes) {
      return new CutText(text, text);
    }
    int from = text.length() - maxBytes / 7;
    from += Character.isLowSurrogate(text.charAt(from)) ? 1 : 0;
    return new CutText(text, Summaries.head(text, maxBytes / 7) + "\n...\n" + text.substring(from));
  }

  String text() {
    return text;
  }

  boolean truncated() {
    return !text.equals(original);
  }

  long originalBytes() {
    return original.getBytes(UTF_8).length;
  }
}
