package dev.zetaarchiver.it.connector;

import java.util.Collections;
import java.util.List;
import org.apache.seatunnel.api.source.Boundedness;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.source.SourceReader;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.jspecify.annotations.Nullable;

/** Plays a {@link Script} for one subtask and one attempt. */
final class ScriptedReader implements SourceReader<SeaTunnelRow, SourceSplit> {
  private static final int ROWS_PER_POLL = 1000;

  private final SourceReader.Context context;
  private final @Nullable Controls controls;
  private final Script script;
  private final @Nullable String table;
  private long rowsLeft;
  private int attempt = -1;

  ScriptedReader(
      SourceReader.Context context,
      long rows,
      @Nullable String table,
      @Nullable Controls controls,
      Script script) {
    this.context = context;
    this.rowsLeft = rows;
    this.table = table;
    this.controls = controls;
    this.script = script;
  }

  @Override
  public void pollNext(Collector<SeaTunnelRow> output) throws Exception {
    if (controls != null && attempt < 0) {
      attempt = controls.beginAttempt(context.getIndexOfSubtask());
      String[] added = script.addedColumn();
      if (added != null) {
        AddedColumn.tell(output, added[0], added[1]);
      }
      if (script.threadName() != null) {
        Thread.currentThread().setName(script.threadName());
      }
    }
    if (rowsLeft > 0) {
      emit(output);
    } else if ((controls == null || play(controls))
        && context.getBoundedness() == Boundedness.BOUNDED) {
      context.signalNoMoreElement();
    }
  }

  private void emit(Collector<SeaTunnelRow> output) throws InterruptedException {
    Chatter chatter = script.chatter();
    synchronized (output.getCheckpointLock()) {
      for (int i = 0; i < ROWS_PER_POLL && rowsLeft > 0; i++, rowsLeft--) {
        if (chatter != null) {
          chatter.onRow(rowsLeft);
        }
        SeaTunnelRow row = new SeaTunnelRow(new Object[] {"row " + rowsLeft});
        if (table != null) {
          row.setTableId(table);
        }
        output.collect(row);
      }
    }
  }

  /** Returns whether the script is over. */
  private boolean play(Controls controls) throws Exception {
    controls.passUninterruptibly(Stall.CANCEL);
    int subtask = context.getIndexOfSubtask();
    if (script.reportsLate() && attempt == 0 && subtask == 1) {
      throw new LateReportException(controls);
    }
    Fault fault = script.fault(attempt);
    if (fault == null) {
      return !script.isHeld() || controls.mayFinish();
    }
    if (subtask == 0 && (!script.waitsForSignal(attempt) || controls.mayFail(attempt))) {
      throw fault.create();
    }
    return false;
  }

  @Override
  public List<SourceSplit> snapshotState(long checkpointId) throws InterruptedException {
    if (controls != null) {
      controls.pass(Stall.CHECKPOINT);
      controls.passInnerClass();
    }
    return Collections.emptyList();
  }

  @Override
  public void open() {}

  @Override
  public void close() {}

  @Override
  public void addSplits(List<SourceSplit> splits) {}

  @Override
  public void handleNoMoreSplits() {}

  @Override
  public void notifyCheckpointComplete(long checkpointId) {}
}
