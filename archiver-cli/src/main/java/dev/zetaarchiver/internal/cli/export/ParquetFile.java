package dev.zetaarchiver.internal.cli.export;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.zetaarchiver.internal.format.Parquet;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** A table as Parquet, with zstd pages. */
final class ParquetFile implements TableFile {
  // All tables are open at once, and each holds a row group, its pages and its dictionaries.
  private static final long ROW_GROUP_BYTES = 8 << 20;

  private final List<Table.Column> columns;
  private final MessageType schema;
  private final ParquetWriter<Group> writer;

  ParquetFile(String name, List<Table.Column> columns, OutputStream out) throws IOException {
    this.columns = columns;
    this.schema = new MessageType(name, columns.stream().map(ParquetFile::typeOf).toList());
    this.writer = Parquet.writer(schema, out).withRowGroupSize(ROW_GROUP_BYTES).build();
  }

  private static Type typeOf(Table.Column column) {
    return switch (column.type()) {
      case TEXT ->
          Types.optional(BINARY).as(LogicalTypeAnnotation.stringType()).named(column.name());
      case NUMBER -> Types.optional(INT64).named(column.name());
      case TIME ->
          Types.optional(INT64)
              .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MILLIS))
              .named(column.name());
      case BOOLEAN -> Types.optional(BOOLEAN).named(column.name());
    };
  }

  @Override
  public void write(@Nullable Object[] cells) throws IOException {
    Group record = new SimpleGroup(schema);
    for (int i = 0; i < columns.size(); i++) {
      Object value = cells[i];
      if (value != null) {
        switch (columns.get(i).type()) {
          case TEXT -> record.add(i, value.toString());
          case NUMBER, TIME -> record.add(i, ((Number) value).longValue());
          case BOOLEAN -> record.add(i, value.equals(true));
        }
      }
    }
    writer.write(record);
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }
}
