package dev.zetaarchiver.it.connector;

import java.io.Serializable;
import org.apache.seatunnel.api.configuration.Option;
import org.apache.seatunnel.api.configuration.Options;
import org.apache.seatunnel.api.configuration.util.OptionRule;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.table.connector.TableSource;
import org.apache.seatunnel.api.table.factory.TableSourceFactory;
import org.apache.seatunnel.api.table.factory.TableSourceFactoryContext;

/** Offers {@link ScriptedSource} to the engine. */
public final class ScriptedSourceFactory implements TableSourceFactory {
  static final String NAME = "Scripted";

  private static final Option<Long> ROWS = Options.key("rows").longType().defaultValue(10L);
  private static final Option<String> CONTROLS =
      Options.key("controls").stringType().noDefaultValue();

  private static final Option<String> PASSWORD =
      Options.key("password").stringType().noDefaultValue();
  private static final Option<String> TABLE = Options.key("table").stringType().noDefaultValue();

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public OptionRule optionRule() {
    return OptionRule.builder().optional(ROWS, CONTROLS, PASSWORD, TABLE).build();
  }

  @Override
  public Class<ScriptedSource> getSourceClass() {
    return ScriptedSource.class;
  }

  @Override
  @SuppressWarnings("unchecked") // The engine's signature lets the caller choose the types.
  public <T, S extends SourceSplit, C extends Serializable> TableSource<T, S, C> createSource(
      TableSourceFactoryContext context) {
    SeaTunnelSource<?, ?, ?> source =
        new ScriptedSource(
            context.getOptions().get(ROWS),
            context.getOptions().get(CONTROLS),
            context.getOptions().get(PASSWORD),
            context.getOptions().get(TABLE));
    return () -> (SeaTunnelSource<T, S, C>) source;
  }
}
