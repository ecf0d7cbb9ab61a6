package dev.zetaarchiver.internal.recording;

import dev.zetaarchiver.internal.cluster.CauseExchange;
import dev.zetaarchiver.internal.cluster.HistoryMaps;
import dev.zetaarchiver.internal.model.RunHistory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs that this master is recording, one a job id, until each ends. For one thread. */
final class OpenRuns {
  private final HistoryMaps maps;
  private final CauseExchange causes;
  private final Endings endings;
  private final Map<Long, OpenRun> runs = new HashMap<>();
  private final Map<Long, RunHistory> published = new ConcurrentHashMap<>();

  OpenRuns(HistoryMaps maps, CauseExchange causes, Endings endings) {
    this.maps = maps;
    this.causes = causes;
    this.endings = endings;
  }

  Map<Long, RunHistory> histories() {
    return Collections.unmodifiableMap(published);
  }

  @Nullable OpenRun get(long jobId) {
    return runs.get(jobId);
  }

  Set<Long> jobIds() {
    return runs.keySet();
  }

  void add(OpenRun run) {
    run.changed = true;
    runs.put(run.head().jobId(), run);
  }

  void end(OpenRun run) {
    run.collectFacts(causes);
    endings.begin(run);
    runs.remove(run.head().jobId());
    published.remove(run.head().jobId());
    if (run.job != null) {
      run.job.close();
    }
  }

  void endAll() {
    new ArrayList<>(runs.values()).forEach(this::end);
  }

  List<Runnable> dueWrites() {
    List<Runnable> writes = new ArrayList<>();
    for (OpenRun run : runs.values()) {
      run.collectFacts(causes);
      if (run.changed) {
        writes.add(() -> publish(run));
      }
    }
    endings
        .waiting()
        .forEach(
            run -> {
              run.collectFacts(causes);
              if (!run.awaitsFacts()) {
                writes.add(() -> endings.sealJob(run.head().jobId()));
              }
            });
    return writes;
  }

  private void publish(OpenRun run) {
    RunHistory history = run.history();
    published.put(run.head().jobId(), history);
    maps.putLive(run.head().withHistory(history));
    run.changed = false;
  }

  boolean expectsFacts(Duration within) {
    return Stream.concat(runs.values().stream(), endings.waiting())
        .anyMatch(run -> run.awaitsFactsYoungerThan(within));
  }
}
