package dev.zetaarchiver.it.connector;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import org.apache.seatunnel.api.common.JobContext;
import org.apache.seatunnel.api.source.Boundedness;
import org.apache.seatunnel.api.source.SeaTunnelSource;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.CatalogTableUtil;
import org.apache.seatunnel.api.table.catalog.TableIdentifier;
import org.apache.seatunnel.api.table.catalog.TablePath;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.common.constants.JobMode;
import org.jspecify.annotations.Nullable;

/** A source that does what its control folder says; without one it only emits rows. */
public final class ScriptedSource implements SeaTunnelSource<SeaTunnelRow, SourceSplit, String> {
  private static final long serialVersionUID = 1;

  private final long rows;
  private final @Nullable String folder;
  private final @Nullable String table;

  /** Only held, as a connector holds it. A script says where it is printed. */
  @SuppressWarnings("UnusedVariable")
  private final @Nullable String password;

  private boolean streaming;

  ScriptedSource(
      long rows, @Nullable String folder, @Nullable String password, @Nullable String table) {
    this.table = table;
    this.password = password;
    this.rows = rows;
    this.folder = folder;
  }

  @Override
  public String getPluginName() {
    return ScriptedSourceFactory.NAME;
  }

  @Override
  public void setJobContext(JobContext context) {
    streaming = context.getJobMode() == JobMode.STREAMING;
  }

  @Override
  public Boundedness getBoundedness() {
    return streaming ? Boundedness.UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public List<CatalogTable> getProducedCatalogTables() {
    CatalogTable text = CatalogTableUtil.buildSimpleTextTable();
    return Collections.singletonList(
        table == null
            ? text
            : CatalogTable.of(TableIdentifier.of("scripted", TablePath.of(table)), text));
  }

  @Override
  public SourceReader<SeaTunnelRow, SourceSplit> createReader(SourceReader.Context context)
      throws IOException, ClassNotFoundException {
    Controls controls = controls();
    return new ScriptedReader(
        context, rows, table, controls, controls == null ? new Script() : controls.script());
  }

  @Override
  public SourceSplitEnumerator<SourceSplit, String> createEnumerator(
      SourceSplitEnumerator.Context<SourceSplit> context) {
    return new NoSplits();
  }

  @Override
  public SourceSplitEnumerator<SourceSplit, String> restoreEnumerator(
      SourceSplitEnumerator.Context<SourceSplit> context, String state) {
    return new NoSplits();
  }

  private @Nullable Controls controls() {
    return folder == null ? null : new Controls(Paths.get(folder));
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    Controls controls = controls();
    if (controls != null && Callers.include("TaskExecutionService", "deployTask")) {
      controls.passUninterruptibly(Stall.DEPLOY);
      if (controls.refusesDeploys()) {
        throw new IOException("this worker refuses the deploy");
      }
    }
  }
}
