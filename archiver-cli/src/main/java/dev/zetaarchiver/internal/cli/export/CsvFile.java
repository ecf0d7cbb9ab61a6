package dev.zetaarchiver.internal.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table as RFC 4180 text, fit for a spreadsheet. */
final class CsvFile implements TableFile {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final List<Table.Column> columns;
  private final CsvGenerator csv;

  CsvFile(List<Table.Column> columns, OutputStream out) throws IOException {
    this.columns = columns;
    Writer text = new OutputStreamWriter(out, UTF_8);
    // Without the mark Excel reads the file in the machine's code page.
    text.write('\uFEFF');
    csv = new CsvFactory().createGenerator(text);
    csv.setSchema(CsvSchema.emptySchema().withLineSeparator("\r\n"));
    csv.writeStartArray();
    for (Table.Column column : columns) {
      csv.writeString(column.name());
    }
    csv.writeEndArray();
  }

  @Override
  public void write(@Nullable Object[] cells) throws IOException {
    csv.writeStartArray();
    for (int i = 0; i < cells.length; i++) {
      Object value = cells[i];
      csv.writeString(value == null ? "" : cell(columns.get(i).type(), value));
    }
    csv.writeEndArray();
  }

  private static String cell(Table.Type type, Object value) {
    return switch (type) {
      case TEXT -> SpreadsheetCells.asText(value.toString());
      case TIME -> TIME.format(Instant.ofEpochMilli(((Number) value).longValue()));
      case NUMBER, BOOLEAN -> value.toString();
    };
  }

  @Override
  public void finish() throws IOException {
    csv.flush();
  }
}
