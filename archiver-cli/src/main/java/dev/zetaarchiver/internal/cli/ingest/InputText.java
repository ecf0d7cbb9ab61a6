package dev.zetaarchiver.internal.cli.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Turns a file into text, going by its first bytes and never by its name. */
final class InputText {
  /** Stands for bytes that are no text. No decoder yields a lone surrogate from valid input. */
  static final char MALFORMED = '\uDC00';

  private static final int BUFFER_BYTES = 64 * 1024;
  private static final Map<String, String> OTHER_FORMATS =
      Map.of(
          "PK\3\4", "a zip file. Unpack it first",
          "BZh", "compressed with bzip2. Unpack it first; gzip and zstd are read as they are",
          "\3757zX", "compressed with xz. Unpack it first; gzip and zstd are read as they are",
          "PAR1", "a Parquet table. Import takes the export made with --format jsonl");

  private InputText() {}

  static Reader open(InputStream file) throws IOException {
    BufferedInputStream in = unpack(new BufferedInputStream(file, BUFFER_BYTES));
    String start = peek(in);
    for (Map.Entry<String, String> format : OTHER_FORMATS.entrySet()) {
      if (start.startsWith(format.getKey())) {
        in.close();
        throw new IOException("it is " + format.getValue());
      }
    }
    return new InputStreamReader(
        in,
        charsetOf(start)
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(MALFORMED)));
  }

  private static BufferedInputStream unpack(BufferedInputStream in) throws IOException {
    String start = peek(in);
    if (start.startsWith("\037\213")) {
      return new BufferedInputStream(new GZIPInputStream(new MoreToCome(in), BUFFER_BYTES));
    }
    // The second is a skippable frame, with which pzstd begins.
    if (start.equals("(\265/\375") || start.matches("[P-_]\\*M\030")) {
      return new BufferedInputStream(new ZstdInputStream(in));
    }
    return in;
  }

  // Without a byte order mark, the zeros tell: JSON starts with an ASCII character.
  private static Charset charsetOf(String start) {
    if (start.equals("\377\376\0\0") || start.matches("(?s)[^\0]\0\0\0")) {
      return Charset.forName("UTF-32LE");
    }
    if (start.equals("\0\0\376\377") || start.matches("(?s)\0\0\0[^\0]")) {
      return Charset.forName("UTF-32BE");
    }
    if (start.startsWith("\377\376") || start.matches("(?s)[^\0]\0.*")) {
      return UTF_16LE;
    }
    if (start.startsWith("\376\377") || start.matches("(?s)\0[^\0].*")) {
      return UTF_16BE;
    }
    return UTF_8;
  }

  private static String peek(BufferedInputStream in) throws IOException {
    in.mark(4);
    byte[] start = in.readNBytes(4);
    in.reset();
    return new String(start, ISO_8859_1);
  }

  /**
   * The JDK looks for a further gzip member only while bytes are available, so on a slow pipe it
   * would drop the rest of the input without a word.
   */
  private static final class MoreToCome extends BufferedInputStream {
    MoreToCome(InputStream in) {
      super(in);
    }

    @Override
    public synchronized int available() {
      return 1;
    }
  }
}
