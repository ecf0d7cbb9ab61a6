package dev.zetaarchiver.it.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.harness.Cli;
import dev.zetaarchiver.it.harness.Cluster;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.NodeSpec;
import dev.zetaarchiver.it.harness.Rest;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.sql.SQLDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;

/** Runs three jobs on a real engine, restarts it, and shows the history that it would have lost. */
public final class Demo {
  private Demo() {}

  public static void main(String[] arguments) throws InterruptedException {
    try (Cluster cluster = new Cluster("demo")) {
      say("Starting the stock SeaTunnel engine with the agent, in " + cluster.folder());
      Node engine = cluster.start(new NodeSpec().logPerJob());

      say("Running three jobs:");
      run(engine, JobSpec.batch("daily-customers").rows(50_000));
      long recovered = run(engine, recovering());
      long crashed = run(engine, crashLooping());

      say("Restarting the engine.");
      Rest rest = engine.restart().rest();
      int remembered = rest.json("/finished-jobs").size();
      say("The engine's own memory now holds " + remembered + " finished jobs. The archive holds:");
      show(engine, "list");
      show(engine, "show", recovered);
      show(engine, "show", crashed);

      if (!List.of(arguments).contains("--exit")) {
        say("The engine stays up, reachable from this host only. Ctrl-C ends it.");
        System.out.println("  Web page   " + rest.uri("/archive/"));
        System.out.println("  Engine UI  " + rest.uri("/"));
        System.out.println("  REST       " + rest.uri("/job-info/" + crashed + "/failures"));
        new CountDownLatch(1).await();
      }
    }
  }

  private static JobSpec recovering() {
    Fault timeout =
        Fault.of("Cannot read the next batch")
            .causedBy(
                Fault.of(SocketTimeoutException.class, "Read from inventory-db:5432 timed out"));
    return JobSpec.recovering("inventory-sync", timeout).rows(20_000).retryIntervalSeconds(1);
  }

  private static JobSpec crashLooping() {
    return JobSpec.failing(
            "orders-to-warehouse",
            Fault.of(SQLDataException.class, "Value 1e12 is out of range for column orders.amount"),
            Fault.of(ConnectException.class, "Connection to warehouse:3306 refused"),
            Fault.sql(
                "Access denied for jdbc:mysql://warehouse/sales?user=etl&password=hunter2",
                "28000"))
        .rows(5_000)
        .retryIntervalSeconds(1);
  }

  private static long run(Node engine, JobSpec job) {
    long id = engine.run(job).id();
    JsonNode info = engine.rest().jobInfo(id);
    System.out.printf(
        "  %-20s %s%n", info.path("jobName").asText(), info.path("jobStatus").asText());
    return id;
  }

  private static void show(Node engine, Object... command) {
    List<Object> arguments = new ArrayList<>(List.of(command));
    arguments.addAll(List.of("--archive", engine.home().relativize(engine.defaultArchive())));
    say(
        "$ zeta-archiver "
            + arguments.stream().map(Object::toString).collect(Collectors.joining(" ")));
    System.out.print(Cli.packaged().in(engine.home()).run(arguments.toArray()).ok().out());
  }

  private static void say(String line) {
    System.out.println();
    System.out.println(line);
  }
}
