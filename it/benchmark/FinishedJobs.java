import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.seatunnel.engine.common.Constant;
import org.apache.seatunnel.engine.common.job.JobStatus;
import org.apache.seatunnel.engine.server.master.JobHistoryService.JobState;

/**
 * Fills a running engine's three finished-job maps with copies of a job that really ran.
 *
 * <pre>
 * take RECORD JOB_ID  moves the job's three entries to the file RECORD
 * copy RECORD LIST    adds a copy for each line of LIST: id, name, status and the three times
 * </pre>
 *
 * It is run as a source file, because the engine's jar cannot share a class path with the
 * archiver's libraries.
 */
public final class FinishedJobs {
  private final IMap<Long, JobState> states;
  private final IMap<Long, Object> metrics;
  private final IMap<Long, Object> dags;

  private FinishedJobs(HazelcastInstance client) {
    states = client.getMap(Constant.IMAP_FINISHED_JOB_STATE);
    metrics = client.getMap(Constant.IMAP_FINISHED_JOB_METRICS);
    dags = client.getMap(Constant.IMAP_FINISHED_JOB_VERTEX_INFO);
  }

  public static void main(String[] args) throws Exception {
    HazelcastInstance client = HazelcastClient.newHazelcastClient();
    try {
      FinishedJobs jobs = new FinishedJobs(client);
      switch (args[0]) {
        case "take" -> jobs.take(Path.of(args[1]), Long.parseLong(args[2]));
        case "copy" -> jobs.copy(Path.of(args[1]), Path.of(args[2]));
        default -> throw new IllegalArgumentException("Give take or copy, not " + args[0]);
      }
    } finally {
      client.shutdown();
    }
  }

  private void take(Path record, long id) throws Exception {
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(record))) {
      out.writeObject(states.remove(id));
      out.writeObject(metrics.remove(id));
      out.writeObject(dags.remove(id));
    }
  }

  private void copy(Path record, Path list) throws Exception {
    JobState state;
    Object metric;
    Object dag;
    try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(record))) {
      state = (JobState) in.readObject();
      metric = in.readObject();
      dag = in.readObject();
    }
    Map<Long, JobState> newStates = new HashMap<>();
    Map<Long, Object> newMetrics = new HashMap<>();
    Map<Long, Object> newDags = new HashMap<>();
    for (String line : Files.readAllLines(list)) {
      String[] fields = line.split("\t");
      long id = Long.parseLong(fields[0]);
      newStates.put(
          id,
          new JobState(
              id,
              fields[1],
              JobStatus.valueOf(fields[2]),
              Long.parseLong(fields[3]),
              Long.parseLong(fields[4]),
              Long.parseLong(fields[5]),
              state.getPipelineStateMapperMap(),
              state.getErrorMessage()));
      newMetrics.put(id, metric);
      newDags.put(id, dag);
    }
    metrics.putAll(newMetrics);
    dags.putAll(newDags);
    states.putAll(newStates);
  }
}
