package dev.zetaarchiver.internal.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.hazelcast.config.MapConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.zetaarchiver.internal.format.EncodedSnapshot;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.format.SnapshotCodec;
import dev.zetaarchiver.internal.health.Warnings;
import dev.zetaarchiver.internal.model.RunKey;
import dev.zetaarchiver.internal.model.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.seatunnel.engine.common.Constant;
import org.apache.seatunnel.engine.common.config.SeaTunnelConfig;
import org.jspecify.annotations.Nullable;

/**
 * Our Hazelcast maps. A run is in the live one while it runs, then in the ended one until the
 * backend has it. They hold only bytes and numbers, so a member without the agent can keep them.
 * Only the active master writes them.
 */
public final class HistoryMaps {
  private static final String LIVE = "zeta-archiver-live";
  private static final String ENDED = "zeta-archiver-ended";
  private static final String STRANDED = "zeta-archiver-stranded";

  private final IMap<Long, byte[]> live;

  /** By job id and run id. No bytes mean that there was no room, and only the key was kept. */
  private final IMap<Long, HashMap<Long, byte[]>> ended;

  /** Run ids by job id. Each stays for ever, like the engine's own entry for that run. */
  private final IMap<Long, Long> stranded;

  private final Warnings warnings;

  public HistoryMaps(HazelcastInstance hazelcast, Warnings warnings) {
    live = hazelcast.getMap(LIVE);
    ended = hazelcast.getMap(ENDED);
    stranded = hazelcast.getMap(STRANDED);
    this.warnings = warnings;
  }

  /** Gives the maps the engine's backup count, and keeps a default expiry or map store off them. */
  public static void configure(SeaTunnelConfig config) {
    int backups =
        Math.max(
            config.getEngineConfig().getBackupCount(),
            config
                .getHazelcastConfig()
                .findMapConfig(Constant.IMAP_RUNNING_JOB_INFO)
                .getBackupCount());
    for (String name : Arrays.asList(LIVE, ENDED, STRANDED)) {
      config
          .getHazelcastConfig()
          .addMapConfig(
              new MapConfig(name).setBackupCount(Math.min(backups, MapConfig.MAX_BACKUP_COUNT)));
    }
  }

  /** Returns a running job's history, in a snapshot with no finish time yet. */
  public Optional<Snapshot> live(long jobId) {
    return decode(jobId, live.get(jobId)).map(EncodedSnapshot::snapshot);
  }

  public Set<Long> liveJobs() {
    return live.keySet();
  }

  public void putLive(Snapshot run) {
    live.set(run.jobId(), SnapshotCodec.encode(run).bytes());
  }

  public void removeLive(long jobId) {
    live.delete(jobId);
  }

  /** Returns the job's ended runs whose snapshots are here. */
  public List<EncodedSnapshot> ended(long jobId) {
    List<EncodedSnapshot> runs = new ArrayList<>();
    runsOf(jobId).values().forEach(bytes -> decode(jobId, bytes).ifPresent(runs::add));
    return runs;
  }

  public Optional<EncodedSnapshot> ended(RunKey key) {
    return decode(key.jobId(), runsOf(key.jobId()).get(key.runId()));
  }

  public boolean hasEnded(long jobId) {
    return ended.containsKey(jobId);
  }

  /** Returns every ended run, with or without its snapshot. */
  public Set<RunKey> endedRuns() {
    Set<RunKey> keys = new HashSet<>();
    ended
        .entrySet()
        .forEach(
            job ->
                job.getValue().keySet().forEach(runId -> keys.add(RunKey.of(job.getKey(), runId))));
    return keys;
  }

  public synchronized void putEnded(RunKey key, byte[] bytes) {
    HashMap<Long, byte[]> runs = new HashMap<>(runsOf(key.jobId()));
    runs.put(key.runId(), bytes);
    ended.set(key.jobId(), runs);
  }

  public synchronized void removeEnded(RunKey key) {
    HashMap<Long, byte[]> runs = new HashMap<>(runsOf(key.jobId()));
    runs.remove(key.runId());
    if (runs.isEmpty()) {
      ended.delete(key.jobId());
    } else {
      ended.set(key.jobId(), runs);
    }
  }

  /** Whether we have ended a run that the engine still counts as running. */
  public boolean isStranded(RunKey key) {
    return Objects.equals(stranded.get(key.jobId()), key.runId());
  }

  public void markStranded(RunKey key) {
    stranded.set(key.jobId(), key.runId());
  }

  public ObjectNode sizes() {
    return Json.mapper().createObjectNode().put("live", live.size()).put("ended", ended.size());
  }

  private Map<Long, byte[]> runsOf(long jobId) {
    Map<Long, byte[]> runs = ended.get(jobId);
    return runs == null ? Collections.emptyMap() : runs;
  }

  private Optional<EncodedSnapshot> decode(long jobId, byte @Nullable [] bytes) {
    try {
      return bytes == null || bytes.length == 0
          ? Optional.empty()
          : Optional.of(SnapshotCodec.decode(bytes));
    } catch (FormatException e) {
      warnings.warn(
          "map-format",
          "The history of job {} in Hazelcast cannot be read. Do all nodes run one version of Zeta Archiver?",
          jobId);
      return Optional.empty();
    }
  }
}
