package dev.zetaarchiver.it.connector;

import org.apache.seatunnel.api.configuration.util.OptionRule;
import org.apache.seatunnel.api.table.connector.TableSink;
import org.apache.seatunnel.api.table.factory.TableSinkFactory;
import org.apache.seatunnel.api.table.factory.TableSinkFactoryContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;

/** Offers {@link DiscardSink} to the engine. */
public final class DiscardSinkFactory implements TableSinkFactory<SeaTunnelRow, Void, Void, Void> {
  static final String NAME = "Discard";

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public OptionRule optionRule() {
    return OptionRule.builder().build();
  }

  @Override
  public TableSink<SeaTunnelRow, Void, Void, Void> createSink(TableSinkFactoryContext context) {
    return () -> new DiscardSink(context.getCatalogTable());
  }
}
