package dev.zetaarchiver.it.soak;

import dev.zetaarchiver.it.harness.Cli;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Rest;
import dev.zetaarchiver.it.harness.S3Server;
import dev.zetaarchiver.it.harness.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs real jobs on two masters and a worker while masters are killed and S3 comes and goes. Exits
 * with 1 if a job is missing or doubled, or if a node's heap, threads or open files grew.
 */
public final class Soak {
  private static final int ROUNDS = 10;
  // A restart would hide a leak, so masters die only in the rounds before the first measurement.
  private static final List<Integer> KILLS = List.of(1, 2, 3, 4);
  private static final List<Integer> OUTAGES = List.of(2, 4, 6, 7, 9);
  private static final int FIRST_MEASURED_AFTER = 6;
  // The engine then has forgotten its finished jobs, and idle threads and connections have closed.
  private static final Duration QUIET = Duration.ofSeconds(75);

  private final long start = System.nanoTime();
  private final S3Server s3;
  private final List<Node> nodes;
  private final Load load;
  private int active;

  private Soak(Cluster cluster, S3Server s3) {
    this.s3 = s3;
    nodes = cluster.startAll(spec().master(), spec().master(), spec().worker());
    load = new Load(nodes.get(2));
  }

  public static void main(String[] args) throws Exception {
    String count = args.length == 0 ? "2000" : args[0];
    if (args.length > 1 || !count.matches("[1-9]\\d{1,6}")) {
      System.err.println("Give the number of jobs, 10 or more. The default is 2000.");
      System.exit(2);
    }
    List<String> problems;
    try (Cluster cluster = new Cluster("soak");
        S3Server s3 = S3Server.s3Proxy(cluster.folder())) {
      System.out.println("Logs and data: " + cluster.folder());
      problems = new Soak(cluster, s3).run(Integer.parseInt(count));
    }
    problems.forEach(problem -> System.out.println("FAILED: " + problem));
    System.out.println(problems.isEmpty() ? "The soak passed." : "The soak failed.");
    System.exit(problems.isEmpty() ? 0 : 1);
  }

  private NodeSpec spec() {
    return new NodeSpec()
        .ownHome()
        // Or a full collection leaves filler objects, which would pass for live ones.
        .jvm("-XX:MarkSweepDeadRatio=0")
        .engine("history-job-expire-minutes: 1")
        .archive(s3.archiveYaml("soak"));
  }

  private List<String> run(int jobs) throws IOException, InterruptedException {
    List<Footprint> before = List.of();
    for (int round = 1; round <= ROUNDS; round++) {
      runRound(round, jobs * round / ROUNDS - jobs * (round - 1) / ROUNDS);
      if (round == FIRST_MEASURED_AFTER) {
        before = measure();
      }
    }
    List<Footprint> after = measure();

    System.out.printf(
        "%nJobs accepted: %d; submissions that failed in a failover: %d; not ended in time: %d%n",
        load.accepted(), load.refused(), load.stuck());
    System.out.printf("Masters killed: %d; S3 outages: %d%n", KILLS.size(), OUTAGES.size());
    List<String> problems =
        new ArrayList<>(new Tally(nodes, s3.bucketFolder().resolve("soak")).check(jobs));
    Cli.Result verify = Cli.packaged().run("verify", "--config", nodes.get(0).config());
    if (verify.exitCode() != 0) {
      problems.add("zeta-archiver verify says: " + verify.out() + verify.err());
    }
    System.out.printf(
        "%nAfter job %d -> after job %d%n", jobs * FIRST_MEASURED_AFTER / ROUNDS, jobs);
    List<String> names = List.of("master 1", "master 2", "worker");
    for (int i = 0; i < nodes.size(); i++) {
      problems.addAll(after.get(i).compare(names.get(i), before.get(i)));
    }
    say("done");
    return problems;
  }

  private void runRound(int round, int jobs) throws InterruptedException {
    boolean outage = OUTAGES.contains(round);
    boolean kill = KILLS.contains(round);
    say(
        "round "
            + round
            + ": "
            + jobs
            + " jobs"
            + (outage ? ", S3 down" : "")
            + (kill ? ", kill -9" : ""));
    int begun = load.accepted();
    load.start(jobs);
    if (outage) {
      Wait.until("a quarter of the round", () -> load.accepted() > begun + jobs / 4);
      s3.stop();
    }
    Node victim = nodes.get(active);
    if (kill) {
      Wait.until("half of the round", () -> load.accepted() > begun + jobs / 2);
      victim.kill();
      active = 1 - active;
    }
    load.await();
    if (kill) {
      victim.start();
      // Killing the other master before the backups are whole would lose the engine's own state.
      new Rest("http://" + nodes.get(active).address())
          .await(
              "/hazelcast/health",
              h -> h.path("clusterSafe").asBoolean() && h.path("clusterSize").asInt() == 3);
    }
    if (outage) {
      s3.start();
    }
  }

  private List<Footprint> measure() throws InterruptedException {
    say("waiting for the backlog, then " + QUIET.toSeconds() + " s of quiet");
    for (Node node : nodes) {
      node.rest()
          .await(
              "/archive/health",
              h -> h.at("/backlog/snapshots").asInt() == 0 && h.at("/maps/ended").asInt(-1) == 0);
    }
    Thread.sleep(QUIET.toMillis());
    nodes.get(active).clearLeakedMetrics();
    return nodes.stream().map(Footprint::of).toList();
  }

  private void say(String what) {
    System.out.printf("%4d s  %s%n", Duration.ofNanos(System.nanoTime() - start).toSeconds(), what);
  }
}
