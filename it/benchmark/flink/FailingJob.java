import java.nio.file.Path;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Has Flink archive one small job that fails at every attempt: {@code <folder> <restarts>}. */
public final class FailingJob {
  public static void main(String[] args) throws Exception {
    Configuration settings = new Configuration();
    settings.setString("jobmanager.archive.fs.dir", Path.of(args[0]).toUri().toString());
    settings.setString("restart-strategy.type", "fixed-delay");
    settings.setString("restart-strategy.fixed-delay.attempts", args[1]);
    settings.setString("restart-strategy.fixed-delay.delay", "0 ms");
    for (String component : new String[] {"jobmanager", "taskmanager"}) {
      settings.setString(component + ".bind-host", "127.0.0.1");
    }
    settings.setString("jobmanager.rpc.address", "127.0.0.1");
    settings.setString("taskmanager.host", "127.0.0.1");
    settings.setString("rest.address", "127.0.0.1");
    settings.setString("rest.bind-address", "127.0.0.1");
    settings.setString("rest.bind-port", "0");

    StreamExecutionEnvironment job = new StreamExecutionEnvironment(settings);
    job.setParallelism(1);
    job.fromSequence(1, 10).map(new Refuse()).sinkTo(new DiscardingSink<>());

    try (MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder().setConfiguration(settings).build())) {
      cluster.start();
      try {
        cluster.executeJobBlocking(job.getStreamGraph().getJobGraph());
        throw new IllegalStateException("The job was meant to fail.");
      } catch (JobExecutionException expected) {
        // Closing the cluster waits for the archive to be written.
      }
    }
  }

  private static final class Refuse implements MapFunction<Long, Long> {
    @Override
    public Long map(Long row) {
      throw new IllegalStateException("Row " + row + " was refused by the target");
    }
  }
}
