package dev.zetaarchiver.internal.cli.ingest;

import dev.zetaarchiver.internal.format.SnapshotCodec;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a text into JSON objects: one after another, in a list, or in the {@code data} list of a
 * page. A JSON parser cannot do this job, since it stops for good at the first damaged record.
 */
final class Records {
  static final int MAX_CHARACTERS = SnapshotCodec.MAX_UNPACKED_BYTES;

  private static final String PAGE_KEY = "\"data\":";
  private static final int MAX_PAGE_HEAD = 200;

  /** Receives what the text holds, in order. A place reads like {@code line 12}. */
  interface Listener {
    void record(String place, String json) throws IOException;

    /** Follows the records of a page, with what stood around them. */
    void page(String place, String json, long records);

    void damaged(String place, String reason);
  }

  private final Cursor in;
  private final Listener listener;

  Records(Cursor in, Listener listener) {
    this.in = in;
    this.listener = listener;
  }

  void read() throws IOException {
    for (int c = in.skipBlanks(); c != Cursor.END; c = in.skipBlanks()) {
      if (c == '{') {
        new Frame(true).read();
      } else if (c == '[') {
        readList();
      } else if (c == ',') {
        in.advance();
      } else {
        skipOtherText(false);
      }
    }
  }

  private long readList() throws IOException {
    String place = place();
    in.advance();
    int first = in.skipBlanks();
    if (first != '{' && first != ']' && first != '"' && first != Cursor.END && !in.startsLine()) {
      in.skipLine();
      listener.damaged(place, "not a JSON object or a list of them");
      return 0;
    }
    long records = 0;
    for (int c = first; c != ']'; c = in.skipBlanks()) {
      if (c == Cursor.END) {
        listener.damaged(place, "the list that starts here never ends, so the file was cut short");
        return records;
      } else if (c == '{') {
        new Frame(false).read();
        records++;
      } else if (c == ',') {
        in.advance();
      } else {
        skipOtherText(true);
      }
    }
    in.advance();
    return records;
  }

  /** Reports a stretch of other text once, so that a wrong file does not flood the terminal. */
  private void skipOtherText(boolean inList) throws IOException {
    String place = place();
    long first = in.line();
    long last;
    int c;
    do {
      last = in.line();
      do {
        in.advance();
        c = in.peek();
      } while (c != '\n' && c != Cursor.END && !(inList && (c == '{' || c == ']')));
      c = in.skipBlanks();
    } while (c != Cursor.END && c != '{' && c != (inList ? ']' : '['));
    listener.damaged(last == first ? place : "lines " + first + "-" + last, "not a JSON object");
  }

  private String place() {
    return in.startsLine() ? "line " + in.line() : "line " + in.line() + ", column " + in.column();
  }

  /** One object being collected, without the blanks between its tokens. */
  private final class Frame {
    private final boolean mayBePage;
    private final String place = place();
    private final long firstLine = in.line();
    private final long indent = in.startsLine() ? in.column() : 1;
    private final StringBuilder json = new StringBuilder();
    private @Nullable String damage;
    private boolean unindented;
    private long pageRecords = -1;

    Frame(boolean mayBePage) {
      this.mayBePage = mayBePage;
    }

    void read() throws IOException {
      long depth = 0;
      do {
        boolean spaced = Cursor.isBlank(in.peek());
        int c = in.skipBlanks();
        if (json.length() == 1) {
          unindented = c == '"' && in.startsLine() && in.column() <= indent;
        }
        if (c == Cursor.END || (c == '{' && startsNextRecord())) {
          fail("the record ends before its closing brace");
          return;
        }
        if (c == '"') {
          readString();
        } else if (c == '[' && depth == 1 && startsPage()) {
          pageRecords = readList();
          json.append("[]");
        } else {
          depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
          if (spaced && "{}[]:,".indexOf(c) < 0) {
            keep(' ');
          }
          take(c);
        }
      } while (depth > 0);
      if (damage == null && pageRecords >= 0) {
        listener.page(place, json.toString(), pageRecords);
      } else if (damage == null) {
        listener.record(place, json.toString());
      }
    }

    // What is nested stands further right than the brace that opened the record.
    private boolean startsNextRecord() {
      return in.line() > firstLine && in.startsLine() && in.column() <= indent && !unindented;
    }

    private boolean startsPage() {
      return mayBePage
          && json.length() <= MAX_PAGE_HEAD
          && json.toString().endsWith(PAGE_KEY)
          && json.indexOf("\"jobId\"") < 0;
    }

    private void readString() throws IOException {
      take('"');
      boolean escaped = false;
      int previous = '"';
      for (int c = in.peek(); c != '\n' && c != Cursor.END; c = in.peek()) {
        if (c == InputText.MALFORMED && !Character.isHighSurrogate((char) previous)) {
          fail("the text is not UTF-8 or UTF-16. Save the file as UTF-8");
        }
        take(c);
        if (c == '"' && !escaped) {
          return;
        }
        escaped = c == '\\' && !escaped;
        previous = c;
      }
      fail("line " + in.line() + " ends inside a string, so the record was cut short or wrapped");
    }

    private void take(int c) {
      keep((char) c);
      in.advance();
    }

    private void keep(char c) {
      if (json.length() >= MAX_CHARACTERS) {
        fail("the record is longer than the limit of " + (MAX_CHARACTERS >> 20) + " MiB");
      } else if (damage == null) {
        json.append(c);
      }
    }

    private void fail(String reason) {
      if (damage == null) {
        damage = reason;
        json.setLength(0);
        listener.damaged(place, reason);
      }
    }
  }
}
