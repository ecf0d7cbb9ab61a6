package dev.zetaarchiver.internal.feature.streams;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.internal.engine.CheckpointStatus;
import dev.zetaarchiver.internal.feature.rows.RunCounter;
import dev.zetaarchiver.internal.recorder.Node;
import dev.zetaarchiver.internal.recorder.OpenRun;
import dev.zetaarchiver.internal.recorder.RunPart;
import dev.zetaarchiver.internal.run.Execution;
import dev.zetaarchiver.internal.run.PipelineHistory;
import dev.zetaarchiver.internal.run.Pulse;
import dev.zetaarchiver.internal.run.Snapshot;
import dev.zetaarchiver.internal.run.SourceReading;
import dev.zetaarchiver.internal.run.Stall;
import dev.zetaarchiver.internal.run.States;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Makes one stream's lag and pulse of the reports that its tasks send with their rows. */
final class RunPulse implements RunPart {
  private static final String HANDOVER = "pulse";
  private static final int MAX_STALLS = 20;
  private static final long CHECK_MILLIS = 1000;

  /** A worker repeats an unchanged report every ten seconds. */
  private static final long VALID_MILLIS = 25_000;

  /** Long enough for the run to end with the last reading of its tasks. */
  private static final long VALID_AFTER_END_MILLIS = 5000;

  private final OpenRun run;
  private final Node node;
  private final Pulses feature;
  private final Map<Integer, PipelinePulse> pipelines = new TreeMap<>();

  /** By pipeline id, then by task group id. */
  private final Map<Integer, Map<Long, Heard>> readings = new HashMap<>();

  /** Newest first. */
  private final List<Stall> endedStalls = new ArrayList<>();

  private final long openedAt;

  private Pulse pulse = Pulse.unknown();
  private Pulse published = pulse;

  private long checkDueAt;
  private boolean over;

  private static final class Heard {
    final SourceReading reading;
    long validUntil;

    Heard(SourceReading reading, long validUntil) {
      this.reading = reading;
      this.validUntil = validUntil;
    }
  }

  RunPulse(OpenRun run, Pulses feature) {
    this.run = run;
    this.feature = feature;
    node = run.node;
    openedAt = node.clock.millis();
    run.part(RunCounter.class).onReport(this::reported);
  }

  @Override
  public void resume(@Nullable Snapshot earlier, JsonNode handover) {
    handover
        .path(HANDOVER)
        .forEachEntry((id, earlierPulse) -> pipeline(Integer.parseInt(id), earlierPulse));
    pulse = earlier == null ? pulse : Pulse.of(earlier);
    for (Stall stall : run.history().stalls()) {
      Integer pipelineId = stall.pipelineId();
      if (stall.ofStream() && stall.endedAt() != null) {
        endedStalls.add(stall);
      } else if (stall.ofStream() && pipelineId != null) {
        pipeline(pipelineId).reopen(stall);
      }
    }
  }

  private PipelinePulse pipeline(int pipelineId) {
    return pipeline(pipelineId, MissingNode.getInstance());
  }

  private PipelinePulse pipeline(int pipelineId, JsonNode earlier) {
    return pipelines.computeIfAbsent(
        pipelineId,
        id ->
            new PipelinePulse(
                id,
                node.settings.stuckAfter(),
                node.settings.maxLag(),
                earlier,
                openedAt,
                this::keep));
  }

  /** The first stall stays, like a run's first failure. */
  private void keep(Stall ended) {
    endedStalls.add(0, ended);
    if (endedStalls.size() > MAX_STALLS) {
      endedStalls.remove(endedStalls.size() - 2);
    }
  }

  private void reported(Execution report, boolean readRows) {
    long tick = node.ticker.millis();
    Map<Long, Heard> tasks = readings.computeIfAbsent(report.pipelineId(), id -> new HashMap<>());
    SourceReading reading = report.source();
    Heard last = tasks.get(report.taskGroupId());
    if (report.ended() && last != null) {
      last.validUntil = Math.min(last.validUntil, tick + VALID_AFTER_END_MILLIS);
    } else if (reading == null) {
      tasks.remove(report.taskGroupId());
    } else if (!report.ended()) {
      tasks.put(report.taskGroupId(), new Heard(reading, tick + VALID_MILLIS));
    }
    if (readRows) {
      long now = node.clock.millis();
      pulse = pulse.withLastRowAt(now);
      pipeline(report.pipelineId()).rowsRead(readingOf(report.pipelineId()), now);
      resumeClosedSilence(report.pipelineId());
    }
    checkDueAt = Math.min(checkDueAt, tick);
  }

  /** A task's last report can come after its pipeline's end has closed the silence. */
  private void resumeClosedSilence(Integer pipelineId) {
    endedStalls.replaceAll(
        stall ->
            pipelineId.equals(stall.pipelineId()) && !stall.reason().equals(Stall.LAGGING)
                ? stall.withResumed(true)
                : stall);
    if (over && run.job != null) {
      run.recorder.setStreamStalls(stalls());
    }
  }

  private SourceReading readingOf(int pipelineId) {
    return readings.getOrDefault(pipelineId, Collections.emptyMap()).values().stream()
        .filter(heard -> node.ticker.millis() < heard.validUntil)
        .map(heard -> heard.reading)
        .reduce(SourceReading.none(), SourceReading::and);
  }

  @Override
  public void collect() {
    long tick = node.ticker.millis();
    if (run.job == null || over || tick < checkDueAt) {
      return;
    }
    checkDueAt = tick + CHECK_MILLIS;
    check();
    List<Stall> stalls = stalls();
    feature.show(run.head.key(), pulse, stalls);
    run.changed |= run.recorder.setStreamStalls(stalls);
    run.drifted |= !pulse.equals(published);
  }

  private void check() {
    long now = node.clock.millis();
    boolean countsRows = run.part(RunCounter.class).rowsMoved() != null;
    long troubleAt = feature.troubleAt(run.head.key());
    Set<Integer> checkpointed = noteCheckpoints();
    SourceReading all = SourceReading.none();
    for (PipelineHistory states : run.history().pipelines()) {
      PipelinePulse pipeline = pipeline(states.pipelineId());
      SourceReading reading = readingOf(states.pipelineId());
      all = all.and(reading);
      Long runningSince = states.stateTimestamps().get(States.RUNNING);
      if (states.pipelineStatus().equals(States.FINISHED)) {
        pipeline.stopped(now);
      } else if (states.pipelineStatus().equals(States.RUNNING)
          && runningSince != null
          && node.settings.recordProgress()) {
        pipeline.check(
            reading,
            runningSince,
            countsRows,
            checkpointed.contains(states.pipelineId()),
            troubleAt,
            now);
      }
    }
    pulse = pulse.withLagMs(all.lagMs()).withLagRecords(countsRows ? all.lagRecords() : null);
  }

  /** Returns the pipelines whose checkpoints can be seen. */
  private Set<Integer> noteCheckpoints() {
    Set<Integer> seen = new HashSet<>();
    for (CheckpointStatus status : run.checkpointStatus()) {
      PipelinePulse pipeline = pipeline(status.pipelineId());
      pipeline.checkpointed(status);
      pulse = pulse.withLastCommitAt(ObjectUtils.max(pulse.lastCommitAt(), pipeline.commitAt()));
      seen.add(status.pipelineId());
    }
    return seen;
  }

  private List<Stall> stalls() {
    return Stream.concat(
            pipelines.values().stream().flatMap(PipelinePulse::openStalls).limit(MAX_STALLS),
            endedStalls.stream())
        .collect(Collectors.toList());
  }

  @Override
  public void ended() {
    over = true;
    feature.hide(run.head.key());
    if (run.job != null) {
      pipelines.values().forEach(pipeline -> pipeline.stopped(node.clock.millis()));
      run.recorder.setStreamStalls(stalls());
    }
  }

  @Override
  public Snapshot addToOpen(Snapshot open, ObjectNode handover) {
    ObjectNode own = handover.putObject(HANDOVER);
    pipelines.forEach((id, pipeline) -> pipeline.writeTo(own.putObject(id.toString())));
    published = pulse;

    return pulse.addTo(open);
  }

  @Override
  public Snapshot addToEnded(Snapshot ended) {
    // The last counts come after the end, and so may the news of a savepoint.
    noteCheckpoints();
    Long rowAt = pulse.lastRowAt();
    return pulse
        .withLastRowAt(rowAt == null ? null : Math.min(rowAt, ended.finishTime()))
        .addTo(ended);
  }

  @Override
  public void close() {
    feature.hide(run.head.key());
  }
}
