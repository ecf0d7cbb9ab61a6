package dev.zetaarchiver.it.connector;

import java.util.List;
import org.apache.seatunnel.api.source.SourceSplit;
import org.apache.seatunnel.api.source.SourceSplitEnumerator;

/** The readers make up their own rows, so there is nothing to hand out. */
final class NoSplits implements SourceSplitEnumerator<SourceSplit, String> {
  @Override
  public int currentUnassignedSplitSize() {
    return 0;
  }

  @Override
  public String snapshotState(long checkpointId) {
    return "";
  }

  @Override
  public void open() {}

  @Override
  public void run() {}

  @Override
  public void close() {}

  @Override
  public void addSplitsBack(List<SourceSplit> splits, int subtask) {}

  @Override
  public void handleSplitRequest(int subtask) {}

  @Override
  public void registerReader(int subtask) {}

  @Override
  public void notifyCheckpointComplete(long checkpointId) {}
}
