package dev.zetaarchiver.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.internal.run.ModelField;
import dev.zetaarchiver.internal.run.Snapshot;
import dev.zetaarchiver.internal.runtime.HeapBudget;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.tuple.Pair;
import org.jspecify.annotations.Nullable;

/** Turns a snapshot into its stored bytes and back, within the format's bounds. */
public final class SnapshotCodec {
  public static final int MAX_STORED_BYTES = 1024 * 1024;
  public static final int MAX_UNPACKED_BYTES = 16 * 1024 * 1024;

  /** Bounds the memory of a parsed snapshot, which a limit on bytes alone does not. */
  static final int MAX_TOKENS = 500_000;

  /** What {@code show --json} adds. It describes an archive at one moment, not the run. */
  private static final List<String> SHOWN_ONLY = Arrays.asList("runs", "expiresAt", "findings");

  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .streamReadConstraints(Json.limits().maxTokenCount(MAX_TOKENS).build())
          .build();

  /** The large fields that no list shows. */
  private static final List<String> NOT_LISTED = Arrays.asList("logs", "threadDumps", "progress");

  private SnapshotCodec() {}

  /** Encodes any snapshot, trimming and marking one that is too large. It does not redact. */
  public static EncodedSnapshot encode(Snapshot snapshot) {
    EncodedSnapshot whole = encodeIfFits(snapshot);
    return whole == null ? Trimming.fit(snapshot) : whole;
  }

  static @Nullable EncodedSnapshot encodeIfFits(Snapshot snapshot) {
    byte[] json = Bounds.json(snapshot, Bounds.WHOLE);
    if (json == null) {
      return null;
    }
    boolean mended = Surrogates.replaceHalves(json);
    byte[] stored = Frames.pack(json);
    try {
      if (stored.length > MAX_STORED_BYTES || !Bounds.hasFewEnoughTokens(json, Bounds.WHOLE)) {
        return null;
      }
      return mended ? decode(stored) : new EncodedSnapshot(snapshot, stored, json.length);
    } catch (FormatException e) {
      return null;
    }
  }

  public static EncodedSnapshot decode(byte[] stored) throws FormatException {
    return decode(stored, Collections.emptyList());
  }

  /** Returns the run as if it had no log, thread dumps or progress. It is for lists only. */
  public static EncodedSnapshot decodeWithoutLogs(byte[] stored) throws FormatException {
    return decode(stored, NOT_LISTED);
  }

  /** Reads what {@link #unpack} gave. */
  public static Snapshot parse(byte[] json) throws FormatException {
    return bind(json, Collections.emptyList()).getLeft();
  }

  private static EncodedSnapshot decode(byte[] stored, List<String> leftOut)
      throws FormatException {
    HeapBudget.charge(Frames.contentSize(stored, MAX_UNPACKED_BYTES));
    Pair<Snapshot, Integer> read = bind(content(stored, MAX_UNPACKED_BYTES), leftOut);
    return new EncodedSnapshot(read.getLeft(), stored, read.getRight());
  }

  /** Returns the snapshot, and how many bytes of the JSON it holds. */
  private static Pair<Snapshot, Integer> bind(byte[] json, List<String> leftOut)
      throws FormatException {
    try (WithoutFields parser = new WithoutFields(PARSERS.createParser(json), leftOut)) {
      FormatException.requireReadable(versionOf(json));
      Snapshot snapshot = withoutNullNodes(Json.mapper().readValue(parser, Snapshot.class));
      if (parser.nextToken() != null) {
        throw new FormatException("more than one JSON value");
      }
      FormatException.requireReadable(snapshot.formatVersion());
      return Pair.of(snapshot, json.length - parser.skippedBytes);
    } catch (IOException e) {
      throw invalid(e);
    }
  }

  /** Returns the JSON on one line. It checks the frame and its bounds, but does not parse. */
  public static byte[] unpack(byte[] stored) throws FormatException {
    return unpack(stored, MAX_UNPACKED_BYTES);
  }

  /** As {@link #unpack(byte[])}, for a caller that expects at most {@code maxBytes}. */
  public static byte[] unpack(byte[] stored, int maxBytes) throws FormatException {
    byte[] json = content(stored, maxBytes);
    // Valid JSON has line breaks only between tokens, where a space means the same.
    for (int i = 0; i < json.length; i++) {
      if (json[i] == '\n' || json[i] == '\r') {
        json[i] = ' ';
      }
    }
    return json;
  }

  /** Reads a snapshot from its JSON, as an export or {@code show --json} gives it. */
  public static Snapshot parse(JsonNode json) throws FormatException {
    if (!json.isObject()) {
      throw new FormatException("not a JSON object");
    }
    JsonNode version = json.path("formatVersion");
    FormatException.requireReadable(version.isIntegralNumber() ? version.longValue() : 0);
    ObjectNode stored = JsonNodeFactory.instance.objectNode().setAll((ObjectNode) json);
    stored.remove(SHOWN_ONLY);
    try {
      return withoutNullNodes(Json.mapper().treeToValue(stored, Snapshot.class));
    } catch (JsonProcessingException e) {
      throw invalid(e);
    }
  }

  // Jackson reads a null that stands for a tree as a node.
  private static Snapshot withoutNullNodes(Snapshot read) {
    Snapshot run = read;
    for (ModelField field : ModelField.of(read)) {
      run = field.get(read) instanceof NullNode ? field.set(run, null) : run;
    }
    return run;
  }

  private static byte[] content(byte[] stored, int maxBytes) throws FormatException {
    if (stored.length > MAX_STORED_BYTES) {
      throw new FormatException("larger than the limit of " + MAX_STORED_BYTES + " bytes");
    }
    return Frames.unpack(stored, maxBytes);
  }

  // Asked first, because a newer format may not bind to today's fields at all.
  private static long versionOf(byte[] json) throws IOException {
    // The parser would take UTF-16 or a byte order mark, which an exported line must not have.
    if (json.length < 2 || json[0] <= 0 || json[1] == 0) {
      throw new FormatException("not JSON in plain UTF-8");
    }
    try (JsonParser parser = PARSERS.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new FormatException("not a JSON object");
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.VALUE_NUMBER_INT && name.equals("formatVersion")) {
          return parser.getLongValue();
        }
        parser.skipChildren();
      }
      return 0;
    }
  }

  private static FormatException invalid(IOException e) {
    if (e instanceof FormatException) {
      return (FormatException) e;
    }
    String where = "";
    if (e instanceof JsonMappingException) {
      where =
          ((JsonMappingException) e)
              .getPath().stream()
                  .map(step -> step.getFieldName() == null ? step.getIndex() : step.getFieldName())
                  .map(step -> "/" + step)
                  .collect(Collectors.joining());
    }
    Throwable cause = e.getCause() == null ? e : e.getCause();
    String reason =
        cause instanceof JsonProcessingException
            ? ((JsonProcessingException) cause).getOriginalMessage()
            : cause.getMessage();
    return new FormatException(
        Summaries.head(
            "not a valid snapshot" + (where.isEmpty() ? "" : " at " + where) + ": " + reason, 400),
        e);
  }

  /** Passes over some fields of the outermost object. */
  private static final class WithoutFields extends JsonParserDelegate {
    private final List<String> names;
    int skippedBytes;

    WithoutFields(JsonParser parser, List<String> names) {
      super(parser);
      this.names = names;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = delegate.nextToken();
      while (token == JsonToken.FIELD_NAME
          && getParsingContext().getNestingDepth() == 1
          && names.contains(currentName())) {
        long start = currentTokenLocation().getByteOffset();
        delegate.nextToken();
        delegate.skipChildren();
        skippedBytes += (int) (currentLocation().getByteOffset() - start);
        token = delegate.nextToken();
      }
      return token;
    }
  }
}
