package dev.zetaarchiver.internal.delivery;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.archive.SummaryPage;
import dev.zetaarchiver.internal.archive.WriteReport;
import dev.zetaarchiver.internal.cluster.HistoryMaps;
import dev.zetaarchiver.internal.engine.EngineMaps;
import dev.zetaarchiver.internal.engine.FinishedJob;
import dev.zetaarchiver.internal.engine.JobRecords;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.format.SnapshotCodec;
import dev.zetaarchiver.internal.index.ImmutableJobFilter;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.model.RunKey;
import dev.zetaarchiver.internal.model.Snapshot;
import dev.zetaarchiver.internal.retention.Retention;
import dev.zetaarchiver.internal.spool.Spool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Archives the finished jobs that the engine holds and the archive lacks: those of a master without
 * the agent, and those whose every event was dropped. Their history is unknown.
 */
public final class Adoption {
  private static final int BATCH = 200;

  private final EngineMaps engine;
  private final JobRecords records;
  private final HistoryMaps maps;
  private final Archive archive;
  private final Spool spool;
  private final Retention retention;

  public Adoption(
      EngineMaps engine,
      JobRecords records,
      HistoryMaps maps,
      Archive archive,
      Spool spool,
      Retention retention) {
    this.engine = engine;
    this.records = records;
    this.maps = maps;
    this.archive = archive;
    this.spool = spool;
    this.retention = retention;
  }

  /** Returns how many jobs were archived. */
  public int run() throws IOException {
    Map<Long, Long> finishTimes = new HashMap<>();
    long now = System.currentTimeMillis();
    engine.forEachFinished(
        job -> {
          Long expiresAt = retention.expiresAt(job.finishTime());
          if (expiresAt == null || expiresAt > now) {
            finishTimes.put(job.jobId(), job.finishTime());
          }
        });
    removeIndexed(finishTimes);
    int adopted = 0;
    List<EncodedSnapshot> batch = new ArrayList<>();
    for (long jobId : finishTimes.keySet()) {
      Optional<FinishedJob> job = engine.finished(jobId);
      if (job.isPresent() && !isKnown(job.get())) {
        // The engine has forgotten the run's own id.
        batch.add(
            SnapshotCodec.encode(records.forArchive(job.get(), job.get().createTime(), null)));
      }
      if (batch.size() == BATCH) {
        adopted += write(batch);
      }
    }
    return adopted + write(batch);
  }

  /** Makes a snapshot without history for a run whose id is known, if the engine still holds it. */
  public Optional<EncodedSnapshot> rebuild(RunKey key) {
    return engine
        .finished(key.jobId())
        .filter(job -> job.isRun(key.runId()))
        .map(job -> SnapshotCodec.encode(records.forArchive(job, key.runId(), null)));
  }

  /** One pass over the index spares a lookup for each job. */
  private void removeIndexed(Map<Long, Long> finishTimes) throws IOException {
    if (finishTimes.isEmpty()) {
      return;
    }
    JobFilter filter =
        ImmutableJobFilter.builder().since(Collections.min(finishTimes.values())).build();
    String cursor = null;
    do {
      SummaryPage page = archive.search(filter, cursor, 1000);
      page.data().forEach(run -> finishTimes.remove(run.jobId(), run.finishTime()));
      cursor = page.nextCursor();
    } while (cursor != null && !finishTimes.isEmpty());
  }

  /** Looks where a run is, in the order in which it moves, so that one on its way is not missed. */
  private boolean isKnown(FinishedJob job) throws IOException {
    Optional<Snapshot> live = maps.live(job.jobId());
    if ((live.isPresent() && isOf(job, live.get()))
        || maps.hasEnded(job.jobId())
        || spool.find(job.jobId()).stream().anyMatch(run -> isOf(job, run))) {
      return true;
    }
    Long running = engine.runningRun(job.jobId());
    if (running != null && running <= job.finishTime()) {
      return true;
    }
    try {
      return archive
          .find(job.jobId(), null)
          .filter(
              run -> isOf(job, run.snapshot()) || run.snapshot().finishTime() > job.finishTime())
          .isPresent();
    } catch (FormatException e) {
      // Its snapshot is damaged, which verify reports; a second one would list the job twice.
      return true;
    }
  }

  /** An imported record has whole seconds. */
  private static boolean isOf(FinishedJob job, Snapshot run) {
    Long createTime = run.createTime();
    return createTime != null
        && (createTime == job.createTime() || createTime == job.createTime() / 1000 * 1000);
  }

  private int write(List<EncodedSnapshot> batch) throws IOException {
    if (batch.isEmpty()) {
      return 0;
    }
    WriteReport report = archive.write(batch);
    batch.clear();
    if (!report.failed().isEmpty()) {
      throw report.failed().values().iterator().next();
    }
    return report.created().size();
  }
}
