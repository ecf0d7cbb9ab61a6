package dev.zetaarchiver.internal.cli.ingest;

import java.io.IOException;
import java.io.Reader;

/** A place in a text, with every kind of line end read as one line feed. */
final class Cursor {
  static final int END = -1;

  private final Reader text;
  private final char[] buffer = new char[16 * 1024];
  private int position;
  private int limit;
  private boolean afterReturn;
  private long line = 1;
  private long column = 1;
  private boolean lineIsBlank = true;

  Cursor(Reader text) {
    this.text = text;
  }

  /** Returns the character at this place, or {@link #END}. */
  int peek() throws IOException {
    while (true) {
      if (position == limit) {
        int count = text.read(buffer);
        if (count < 0) {
          return END;
        }
        position = 0;
        limit = count;
      } else if (afterReturn && buffer[position] == '\n') {
        afterReturn = false;
        position++;
      } else {
        return buffer[position] == '\r' ? '\n' : buffer[position];
      }
    }
  }

  /** Steps over the character that {@link #peek} returned. */
  void advance() {
    char c = buffer[position++];
    afterReturn = c == '\r';
    if (afterReturn || c == '\n') {
      line++;
      column = 1;
      lineIsBlank = true;
    } else if (c != '\uFEFF') {
      column++;
      lineIsBlank = lineIsBlank && isBlank(c);
    }
  }

  /** Steps over blanks and line ends, and returns what follows. */
  int skipBlanks() throws IOException {
    int c = peek();
    while (isBlank(c)) {
      advance();
      c = peek();
    }
    return c;
  }

  void skipLine() throws IOException {
    for (int c = peek(); c != '\n' && c != END; c = peek()) {
      advance();
    }
  }

  // Joined files have byte order marks inside, copy /a ends with Ctrl-Z, jq --seq starts with RS,
  // and text copied from a browser is indented with no-break spaces.
  static boolean isBlank(int c) {
    return switch (c) {
      case ' ', '\t', '\n', '\uFEFF', '\u00A0', 0x1A, 0x1E -> true;
      default -> false;
    };
  }

  long line() {
    return line;
  }

  long column() {
    return column;
  }

  /** Whether only blanks come before this place on its line. */
  boolean startsLine() {
    return lineIsBlank;
  }
}
