package dev.zetaarchiver.internal.recording;

import com.hazelcast.cluster.Address;
import dev.zetaarchiver.internal.capture.EngineEvents;
import dev.zetaarchiver.internal.capture.EngineFailure;
import dev.zetaarchiver.internal.capture.WatchedJob;
import dev.zetaarchiver.internal.cluster.CauseExchange;
import dev.zetaarchiver.internal.cluster.HistoryMaps;
import dev.zetaarchiver.internal.cluster.Membership;
import dev.zetaarchiver.internal.engine.EngineMaps;
import dev.zetaarchiver.internal.engine.FinishedJob;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.model.FailureSource;
import dev.zetaarchiver.internal.model.ImmutableSnapshot;
import dev.zetaarchiver.internal.model.RunHistory;
import dev.zetaarchiver.internal.model.RunKey;
import dev.zetaarchiver.internal.model.Snapshot;
import dev.zetaarchiver.internal.record.Causes;
import dev.zetaarchiver.internal.record.FailureReport;
import dev.zetaarchiver.internal.record.RunRecorder;
import dev.zetaarchiver.internal.record.Sanitizer;
import dev.zetaarchiver.internal.record.States;
import dev.zetaarchiver.internal.settings.ArchiveSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.seatunnel.engine.core.job.JobDAGInfo;
import org.jspecify.annotations.Nullable;

/** Keeps the histories of this master's runs, from the engine's events. For one thread. */
public final class Recorder implements EngineEvents {
  private final ArchiveSettings settings;
  private final EngineMaps engine;
  private final HistoryMaps maps;
  private final CauseExchange causes;
  private final Endings endings;
  private final Takeovers takeovers;
  private final Map<Long, OpenRun> runs = new HashMap<>();
  private final Map<Long, RunHistory> published = new ConcurrentHashMap<>();
  private Set<Long> goneAtLastLook = Collections.emptySet();

  public Recorder(
      ArchiveSettings settings,
      EngineMaps engine,
      HistoryMaps maps,
      CauseExchange causes,
      Endings endings) {
    this.settings = settings;
    this.engine = engine;
    this.maps = maps;
    this.causes = causes;
    this.endings = endings;
    this.takeovers = new Takeovers(engine);
  }

  /** Returns the histories of the running jobs, by job id. Any thread may read it. */
  public Map<Long, RunHistory> running() {
    return Collections.unmodifiableMap(published);
  }

  @Override
  public void jobStarted(WatchedJob job, boolean takenOver, long at) {
    RunKey key = job.key();
    endings.sealJob(key.jobId());
    Optional<Snapshot> earlier = maps.live(key.jobId());
    if (earlier.isPresent() && earlier.get().runId() != key.runId()) {
      endUnwatched(earlier.get());
      endings.sealJob(key.jobId());
      earlier = Optional.empty();
    }
    if (takenOver && !earlier.isPresent()) {
      // A master that dies as the job ends leaves it to be ended again.
      earlier = maps.ended(key).map(EncodedSnapshot::snapshot);
    }
    int limit = settings.transitionHistorySize();
    RunHistory history = earlier.map(Snapshot::history).orElse(null);
    RunRecorder recorder =
        history == null
            ? RunRecorder.start(key, job.maxRestores(), limit)
            : RunRecorder.resume(key, history, job.maxRestores(), limit);
    Snapshot head =
        ImmutableSnapshot.builder()
            .jobId(key.jobId())
            .runId(key.runId())
            .jobName(job.name())
            .jobStatus(States.UNKNOWABLE)
            .createTime(job.createTime())
            .finishTime(0)
            .timeZone(ZoneId.systemDefault().getId())
            .build();
    OpenRun run = new OpenRun(Sanitizer.sanitize(head), recorder, job);
    run.changed = true;
    runs.put(key.jobId(), run);
    if (!takenOver) {
      if (history == null) {
        recorder.created(at);
      }
      return;
    }
    if (history == null) {
      recorder.markIncomplete();
    }
    if (takeovers.hasRecord(head)) {
      end(run);
    } else {
      takeovers.catchUp(job, recorder, at);
    }
  }

  @Override
  public void restoreFailed(RunKey key, EngineFailure failure, Supplier<JobDAGInfo> dag) {
    OpenRun run =
        maps.live(key.jobId())
            .filter(live -> live.key().equals(key))
            .map(this::reopen)
            .orElse(null);
    if (run == null) {
      return;
    }
    if (takeovers.hasRecord(run.head())) {
      end(run);
      return;
    }
    takeovers.catchUp(key.jobId(), run.recorder, failure.report().timestamp());
    Optional<FinishedJob> ending = Takeovers.strandedEnding(run);
    if (ending.isPresent()) {
      endings.begin(run, ending.get(), dag);
    } else {
      // The next master may yet restore it, so it stays open.
      runs.put(key.jobId(), run);
      run.changed = true;
      record(run, failure, null);
    }
  }

  @Override
  public void jobEntered(WatchedJob job, String state, long at) {
    changing(job).recorder.jobEntered(state, at);
  }

  @Override
  public void pipelineEntered(WatchedJob job, int pipelineId, String state, long at) {
    changing(job).recorder.pipelineEntered(pipelineId, state, at);
  }

  @Override
  public void failed(WatchedJob job, EngineFailure failure) {
    Address worker =
        failure.worker() == null
                && failure.taskGroup() != null
                && failure.report().source() != FailureSource.DEPLOY
            ? job.workers().get(failure.taskGroup())
            : failure.worker();
    record(changing(job), failure, worker);
  }

  private void record(OpenRun run, EngineFailure failure, @Nullable Address worker) {
    Throwable thrown = failure.thrown();
    String trace = thrown == null ? failure.report().trace() : CauseExchange.format(thrown);
    FailureReport report =
        failure
            .report()
            .withTrace(trace)
            .withWorker(
                worker != null && settings.recordWorkerAddress() ? Membership.name(worker) : null);
    Long sequence =
        failure.wholeJob() ? run.recorder.reportForJob(report) : run.recorder.report(report);
    if (sequence != null && thrown != null) {
      run.recorder.explain(sequence, Causes.of(thrown));
    } else if (sequence != null && trace != null && !trace.isEmpty()) {
      run.awaitFacts(sequence, CauseExchange.key(trace));
    }
  }

  @Override
  public void jobEnded(WatchedJob job) {
    end(changing(job));
  }

  @Override
  public void exceptionFormatted(Throwable thrown, @Nullable String trace) {
    causes.publish(thrown, trace != null ? trace : CauseExchange.format(thrown));
  }

  /** Returns the writes that are due, a run each, so that one that fails holds up no other. */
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

  /** Whether a failure's facts are probably about to arrive. */
  boolean expectsFacts(Duration within) {
    return Stream.concat(runs.values().stream(), endings.waiting())
        .anyMatch(run -> run.awaitsFactsYoungerThan(within));
  }

  /**
   * Ends the runs whose job is gone although we saw no end: a master died, or an event was lost.
   */
  void endOrphans() {
    Set<Long> gone = new HashSet<>(maps.liveJobs());
    gone.addAll(runs.keySet());
    gone.removeAll(engine.runningJobs());
    endings.waiting().forEach(run -> gone.remove(run.head().jobId()));
    for (long jobId : gone) {
      OpenRun run = runs.get(jobId);
      if (run == null) {
        Optional<Snapshot> live = maps.live(jobId);
        if (live.isPresent()) {
          endUnwatched(live.get());
        } else {
          maps.removeLive(jobId);
        }
      } else if (goneAtLastLook.contains(jobId)) {
        // At the first look its end may still be in the queue.
        end(run);
      }
    }
    goneAtLastLook = gone;
  }

  /** Ends the running jobs as they stand, for when they end with this node. */
  void abandonRunning() {
    new ArrayList<>(runs.values()).forEach(this::end);
  }

  /** Waits for no more facts. */
  void sealAll() {
    endings.waiting().forEach(run -> endings.sealJob(run.head().jobId()));
  }

  private void endUnwatched(Snapshot live) {
    OpenRun run = runs.containsKey(live.jobId()) ? runs.get(live.jobId()) : reopen(live);
    if (run != null) {
      end(run);
    } else {
      maps.removeLive(live.jobId());
    }
  }

  private @Nullable OpenRun reopen(Snapshot live) {
    RunHistory history = live.history();
    return history == null
        ? null
        : new OpenRun(
            live,
            RunRecorder.resume(
                live.key(), history, Collections.emptyMap(), settings.transitionHistorySize()),
            null);
  }

  private void end(OpenRun run) {
    run.collectFacts(causes);
    endings.begin(run);
    runs.remove(run.head().jobId());
    published.remove(run.head().jobId());
    if (run.job != null) {
      run.job.close();
    }
  }

  /** Returns the job's run, opening it if the event that began it was lost. */
  private OpenRun changing(WatchedJob job) {
    OpenRun run = runs.get(job.key().jobId());
    if (run == null || run.head().runId() != job.key().runId()) {
      job.loseEvent();
      jobStarted(job, false, job.key().runId());
      run = Objects.requireNonNull(runs.get(job.key().jobId()));
    }
    run.changed = true;
    return run;
  }
}
