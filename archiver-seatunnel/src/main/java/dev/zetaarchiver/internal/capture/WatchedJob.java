package dev.zetaarchiver.internal.capture;

import com.hazelcast.cluster.Address;
import dev.zetaarchiver.internal.model.RunKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.seatunnel.engine.server.execution.TaskGroupLocation;
import org.jspecify.annotations.Nullable;

/** What the hooks note about a running job without going through the queue. */
public final class WatchedJob {
  private final RunKey key;
  private final Map<Integer, Integer> maxRestores;
  private final Map<TaskGroupLocation, Address> workers = new ConcurrentHashMap<>();
  private final @Nullable String name;
  private final long createTime;
  private volatile @Nullable Object checkpoints;
  private final Consumer<WatchedJob> forget;
  private volatile boolean eventsLost;
  private volatile boolean over;

  WatchedJob(
      RunKey key,
      @Nullable String name,
      long createTime,
      Map<Integer, Integer> maxRestores,
      Consumer<WatchedJob> forget) {
    this.forget = forget;
    this.key = key;
    this.name = name;
    this.createTime = createTime;
    this.maxRestores = maxRestores;
  }

  public RunKey key() {
    return key;
  }

  public @Nullable String name() {
    return name;
  }

  public long createTime() {
    return createTime;
  }

  /** Returns the restore limit by pipeline id. */
  public Map<Integer, Integer> maxRestores() {
    return maxRestores;
  }

  /** Returns where each task group was last deployed; the engine forgets that at a restore. */
  public Map<TaskGroupLocation, Address> workers() {
    return workers;
  }

  /** Returns the latest checkpoint overview; the engine deletes its own before the job ends. */
  public @Nullable Object checkpoints() {
    return checkpoints;
  }

  public void checkpoints(Object overview) {
    checkpoints = overview;
  }

  public boolean eventsLost() {
    return eventsLost;
  }

  public boolean isOver() {
    return over;
  }

  /** Stops watching, also where the hook for the job's end never fired. */
  public void close() {
    over = true;
    forget.accept(this);
  }

  public void loseEvent() {
    eventsLost = true;
  }
}
