package dev.zetaarchiver.internal.node;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.spi.impl.NodeEngineImpl;
import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.capture.EventQueue;
import dev.zetaarchiver.internal.cluster.CauseExchange;
import dev.zetaarchiver.internal.cluster.HistoryMaps;
import dev.zetaarchiver.internal.cluster.Membership;
import dev.zetaarchiver.internal.cluster.RollCall;
import dev.zetaarchiver.internal.delivery.Adoption;
import dev.zetaarchiver.internal.delivery.Courier;
import dev.zetaarchiver.internal.engine.EngineMaps;
import dev.zetaarchiver.internal.engine.JobRecords;
import dev.zetaarchiver.internal.health.Metrics;
import dev.zetaarchiver.internal.health.Warnings;
import dev.zetaarchiver.internal.recording.Endings;
import dev.zetaarchiver.internal.recording.Recorder;
import dev.zetaarchiver.internal.recording.RecordingThread;
import dev.zetaarchiver.internal.settings.ArchiveSettings;
import dev.zetaarchiver.internal.spool.Spool;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.apache.seatunnel.engine.common.config.SeaTunnelConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of the archiver that need the cluster, wired together. */
final class Services {
  private static final Logger LOG = LoggerFactory.getLogger(Services.class);

  final Membership membership;
  final EngineMaps engine;
  final JobRecords records;
  final HistoryMaps maps;
  final RollCall rollCall;
  final Endings endings;
  final Recorder recorder;
  final RecordingThread recording;

  /** Null on a worker, where no job ends. */
  final @Nullable Courier courier;

  private final ArchiveSettings settings;
  private final Archive archive;
  private final Metrics metrics;
  private final Drops drops;
  private final Chores chores;

  Services(
      NodeEngineImpl nodeEngine,
      SeaTunnelConfig config,
      ArchiveSettings settings,
      Archive archive,
      Metrics metrics,
      EventQueue queue,
      Drops drops,
      Warnings warnings) {
    this.settings = settings;
    this.archive = archive;
    this.metrics = metrics;
    this.drops = drops;
    HazelcastInstance hazelcast = nodeEngine.getHazelcastInstance();
    membership = new Membership(nodeEngine, config);
    engine = new EngineMaps(hazelcast);
    records = new JobRecords(nodeEngine, engine, warnings);
    maps = new HistoryMaps(hazelcast, warnings);
    rollCall = new RollCall(hazelcast, membership, archive, warnings);
    Courier masterCourier =
        !membership.mayLead()
            ? null
            : new Courier(
                maps,
                archive,
                metrics,
                warnings,
                delivered ->
                    Spool.open(
                        settings.spoolDir(),
                        settings.spoolMaxBytes(),
                        archive,
                        metrics,
                        Clock.systemUTC(),
                        delivered));
    courier = masterCourier;
    endings =
        new Endings(
            engine,
            records,
            maps,
            snapshot -> Objects.requireNonNull(masterCourier).send(snapshot));
    recorder =
        new Recorder(
            settings,
            engine,
            maps,
            new CauseExchange(hazelcast, membership, warnings, queue::wake),
            endings);
    recording = new RecordingThread(queue, recorder, membership, drops, warnings);
    chores = new Chores(membership, warnings);
  }

  void start(HookStatus hookStatus) {
    recording.start();
    chores.startOnEveryNode(rollCall, hookStatus);
    if (courier != null) {
      Adoption adoption =
          new Adoption(engine, records, maps, archive, courier.spool(), settings.retention());
      chores.startOnMaster(
          archive, rollCall, courier, adoption, settings.sweepInterval(), drops.unhandled());
    }
  }

  void stop(Duration wait) throws InterruptedException {
    long deadline = System.nanoTime() + wait.toNanos();
    metrics.shuttingDown();
    chores.stop();
    if (!recording.stop(runningJobsEndHere(), wait.dividedBy(2))) {
      LOG.warn("Zeta Archiver stops with events still unrecorded");
    }
    if (courier != null) {
      if (!courier.drain(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())))) {
        LOG.warn(
            "Zeta Archiver stops with {} snapshots in the spool, to be sent at the next start, and {} on no disk, which are lost unless another master takes over",
            courier.spool().pending().size(),
            courier.unspooled());
      }
      courier.close();
    }
  }

  private boolean runningJobsEndHere() {
    try {
      return membership.isLastMaster() && !engine.persistsRunningJobs();
    } catch (RuntimeException e) {
      // Hazelcast is already gone.
      return false;
    }
  }
}
