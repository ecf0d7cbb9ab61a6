package dev.zetaarchiver.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Measures a snapshot, or a part of one, against a share of the format's bounds. */
final class Bounds {
  static final int WHOLE = 100;

  private static final JsonFactory WRITERS =
      JsonFactory.builder()
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Json.MAX_DEPTH).build())
          .build();

  private Bounds() {}

  /** True if the part, stored alone, would take at most this percentage of every bound. */
  static boolean within(@Nullable Object part, int percent) {
    // The list stands for the snapshot around the part, which counts towards its nesting.
    byte[] json = json(Collections.singletonList(part), percent);
    if (json == null) {
      return false;
    }
    Surrogates.replaceHalves(json);
    return hasFewEnoughTokens(json, percent)
        && Frames.pack(json).length <= share(SnapshotCodec.MAX_STORED_BYTES, percent);
  }

  /** Returns the JSON, or null if it is too deep or passes this percentage of the unpacked size. */
  static byte @Nullable [] json(Object value, int percent) {
    Capped out = new Capped(share(SnapshotCodec.MAX_UNPACKED_BYTES, percent));
    try (JsonGenerator generator = WRITERS.createGenerator(out)) {
      Json.mapper().writeValue(generator, value);
    } catch (IOException tooLongOrTooDeep) {
      return null;
    }
    return out.bytes.toByteArray();
  }

  static boolean hasFewEnoughTokens(byte[] json, int percent) {
    int max = share(SnapshotCodec.MAX_TOKENS, percent);
    if (json.length <= max) {
      return true;
    }
    try (JsonParser parser = Json.factory().createParser(json)) {
      int tokens = 0;
      while (tokens <= max && parser.nextToken() != null) {
        tokens++;
      }
      return tokens <= max;
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static int share(int bound, int percent) {
    return (int) ((long) bound * percent / WHOLE);
  }

  private static final class Capped extends OutputStream {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    private final int maxBytes;

    Capped(int maxBytes) {
      this.maxBytes = maxBytes;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] chunk, int offset, int length) throws IOException {
      if (length > maxBytes - bytes.size()) {
        throw new IOException("more than " + maxBytes + " bytes");
      }
      bytes.write(chunk, offset, length);
    }
  }
}
