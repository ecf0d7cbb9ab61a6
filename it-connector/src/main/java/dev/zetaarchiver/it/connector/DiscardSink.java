package dev.zetaarchiver.it.connector;

import java.util.Optional;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Drops every row; the engine's metrics count them. */
final class DiscardSink implements SeaTunnelSink<SeaTunnelRow, Void, Void, Void> {
  private static final long serialVersionUID = 1;

  private final CatalogTable table;

  DiscardSink(CatalogTable table) {
    this.table = table;
  }

  @Override
  public String getPluginName() {
    return DiscardSinkFactory.NAME;
  }

  @Override
  public Optional<CatalogTable> getWriteCatalogTable() {
    return Optional.of(table);
  }

  @Override
  public SinkWriter<SeaTunnelRow, Void, Void> createWriter(SinkWriter.Context context) {
    return new Writer();
  }

  private static final class Writer implements SinkWriter<SeaTunnelRow, Void, Void> {
    @Override
    public void write(SeaTunnelRow row) {}

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet abstract.
    public Optional<Void> prepareCommit() {
      return Optional.empty();
    }

    @Override
    public void abortPrepare() {}

    @Override
    public void close() {}
  }
}
