package dev.zetaarchiver.internal.health;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.store.ArchiveStore;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The health of this node's archiving. Asking for it makes no storage request. */
public final class Metrics {
  private final BackendState backend;
  private final Patience patience;
  private final AtomicLong eventsDropped = new AtomicLong();
  private final AtomicLong snapshotsLost = new AtomicLong();
  private volatile @Nullable String location;
  private volatile Supplier<Backlog> backlog = () -> ImmutableBacklog.of(0, 0, 0, 0, null);

  public Metrics(Clock clock) {
    this(clock, ImmutablePatience.builder().build());
  }

  Metrics(Clock clock, Patience patience) {
    this.backend = new BackendState(clock);
    this.patience = patience;
  }

  /**
   * Returns the store with its calls measured. It retries a blip, and fails a read or a listing
   * within seconds even when the backend hangs.
   */
  public ArchiveStore watch(ArchiveStore store) {
    location = store.location();
    return new WatchedStore(store, backend, patience);
  }

  public void watchBacklog(Supplier<Backlog> source) {
    backlog = source;
  }

  /** Counts without a lock, so that a hook on an engine thread may call it. */
  public void eventDropped() {
    eventsDropped.incrementAndGet();
  }

  public void snapshotLost() {
    snapshotsLost.incrementAndGet();
  }

  /** From now on a failed call says nothing about the backend. */
  public void shuttingDown() {
    backend.shuttingDown();
  }

  /** Returns the series, those of one name next to each other. */
  public List<Sample> samples() {
    return report().samples();
  }

  public ObjectNode toJson() {
    return report().toJson(location);
  }

  private Report report() {
    return new Report(backend, backlog.get(), eventsDropped.get(), snapshotsLost.get());
  }
}
