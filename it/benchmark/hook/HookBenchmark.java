package dev.zetaarchiver.it.hook;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.map.IMap;
import dev.zetaarchiver.internal.boot.Bridge;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.seatunnel.engine.common.Constant;
import org.apache.seatunnel.engine.core.job.PipelineStatus;
import org.apache.seatunnel.engine.server.SeaTunnelServer;
import org.apache.seatunnel.engine.server.dag.physical.SubPlan;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A pipeline's transition, inside a real node with the agent: our hook beside the engine's write.
 * Once the file named by {@code -Dhook.go} exists, JMH runs with its lines as arguments.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class HookBenchmark {
  private static final int HOOK = Integer.getInteger("hook.id");

  private SubPlan pipeline;
  private IMap<Object, Long[]> timestampMap;
  private Long[] timestamps;
  private boolean running = true;

  public static void main(String[] args) throws Exception {
    org.apache.seatunnel.core.starter.seatunnel.SeaTunnelServer.main(args);
    Path go = Path.of(System.getProperty("hook.go"));
    while (!Files.exists(go)) {
      Thread.sleep(50);
    }
    org.openjdk.jmh.Main.main(Files.readAllLines(go).toArray(String[]::new));
    Files.delete(go);
  }

  @Setup
  public void findPipeline() {
    HazelcastInstance member = Hazelcast.getAllHazelcastInstances().iterator().next();
    SeaTunnelServer server =
        ((HazelcastInstanceProxy) member)
            .getOriginal()
            .node
            .getNodeEngine()
            .getService(SeaTunnelServer.SERVICE_NAME);
    IMap<Long, Object> jobs = member.getMap(Constant.IMAP_RUNNING_JOB_INFO);
    pipeline =
        server
            .getCoordinatorService()
            .getJobMaster(jobs.keySet().iterator().next())
            .getPhysicalPlan()
            .getPipelineList()
            .get(0);
    timestampMap = member.getMap(Constant.IMAP_STATE_TIMESTAMPS);
    timestamps = timestampMap.get(pipeline.getPipelineLocation());
  }

  /** Without a pause the queue would fill, and dropping an event is cheaper than taking it. */
  @TearDown(Level.Iteration)
  public void letRecorderCatchUp() throws InterruptedException {
    Thread.sleep(50);
  }

  /** The call that is woven into {@code SubPlan.updateStateTimestamps}. */
  @Benchmark
  public void hook() {
    // The recorder would take a repeated state for a retry.
    running = !running;
    PipelineStatus state = running ? PipelineStatus.RUNNING : PipelineStatus.DEPLOYING;
    Bridge.fire(HOOK, pipeline, new Object[] {state});
  }

  /** The write that the same method makes. */
  @Benchmark
  public void mapWrite() {
    timestampMap.set(pipeline.getPipelineLocation(), timestamps);
  }
}
