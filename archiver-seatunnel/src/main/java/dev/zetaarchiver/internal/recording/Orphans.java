package dev.zetaarchiver.internal.recording;

import dev.zetaarchiver.internal.cluster.HistoryMaps;
import dev.zetaarchiver.internal.engine.EngineMaps;
import dev.zetaarchiver.internal.model.RunKey;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** Ends the runs whose job is gone although we saw no end: a master died, or an event was lost. */
final class Orphans {
  private final EngineMaps engine;
  private final HistoryMaps maps;
  private final OpenRuns runs;
  private final Openings openings;
  private final Endings endings;
  private Set<Long> goneAtLastLook = Collections.emptySet();

  Orphans(EngineMaps engine, HistoryMaps maps, OpenRuns runs, Openings openings, Endings endings) {
    this.engine = engine;
    this.maps = maps;
    this.runs = runs;
    this.openings = openings;
    this.endings = endings;
  }

  void endAll() {
    Set<Long> gone = new HashSet<>(maps.liveJobs());
    gone.addAll(runs.jobIds());
    gone.removeAll(engine.runningJobs());
    endings.waiting().forEach(run -> gone.remove(run.head().jobId()));
    for (long jobId : gone) {
      // At the first look an open run's end may still be in the queue.
      if (runs.get(jobId) == null || goneAtLastLook.contains(jobId)) {
        end(jobId);
      }
    }
    goneAtLastLook = gone;
  }

  /** Clears the way for a new run of a job id. */
  void endEarlierRun(RunKey next) {
    long jobId = next.jobId();
    endings.sealJob(jobId);
    if (maps.live(jobId).filter(run -> run.runId() != next.runId()).isPresent()) {
      end(jobId);
      endings.sealJob(jobId);
    }
  }

  private void end(long jobId) {
    OpenRun run = runs.get(jobId);
    if (run == null) {
      run = maps.live(jobId).map(openings::orphaned).orElse(null);
    }
    if (run == null) {
      maps.removeLive(jobId);
    } else {
      runs.end(run);
    }
  }
}
