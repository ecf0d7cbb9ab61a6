package dev.zetaarchiver.it.soak;

import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.harness.JobSpec;
import dev.zetaarchiver.it.harness.Node;
import dev.zetaarchiver.it.harness.Rest;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps a few jobs running, through a node that is never killed. One in five has a failure. */
final class Load {
  private static final int AT_ONCE = 8;
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private final Node gateway;
  private final AtomicLong ids = new AtomicLong(1_000_000);
  private final AtomicInteger accepted = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private final AtomicInteger stuck = new AtomicInteger();
  private final List<Future<?>> running = new ArrayList<>();
  private final ExecutorService clients = Executors.newFixedThreadPool(AT_ONCE, Load::daemon);

  Load(Node gateway) {
    this.gateway = gateway;
  }

  void start(int jobs) {
    Callable<Boolean> job = this::runOne;
    for (int i = 0; i < jobs; i++) {
      running.add(clients.submit(job));
    }
  }

  void await() throws InterruptedException {
    try {
      for (Future<?> job : running) {
        job.get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException("The cluster takes no more jobs", e);
    }
    running.clear();
  }

  int accepted() {
    return accepted.get();
  }

  int refused() {
    return refused.get();
  }

  int stuck() {
    return stuck.get();
  }

  private boolean runOne() throws InterruptedException {
    long id = submit();
    if (accepted.incrementAndGet() % 20 == 0) {
      clearLeakedMetrics();
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() - deadline < 0) {
      Thread.sleep(200);
      Rest.Response info = gateway.rest().get("/job-info/" + id);
      if (info.status() == 200 && !info.json().path("finishTime").asText("").isEmpty()) {
        return true;
      }
    }
    // The engine can leave a job hanging after a failover. It counts only if it ends later.
    stuck.incrementAndGet();
    return false;
  }

  private void clearLeakedMetrics() {
    try {
      gateway.clearLeakedMetrics();
    } catch (AssertionError | UncheckedIOException e) {
      // A master has just died. The next call clears these too.
    }
  }

  // A submission that fails may have gone through, so each try has an id of its own.
  private long submit() throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.multipliedBy(4).toNanos();
    while (true) {
      long id = ids.incrementAndGet();
      try {
        return gateway.submit(spec(id).id(id)).id();
      } catch (AssertionError | UncheckedIOException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        refused.incrementAndGet();
        Thread.sleep(500);
      }
    }
  }

  private static JobSpec spec(long id) {
    return switch ((int) (id % 10)) {
      case 3 -> JobSpec.recovering("recovers", Fault.sql("Connection reset in job " + id, "08006"));
      case 7 -> JobSpec.failing("fails", Fault.of("Bad row in job " + id));
      default -> JobSpec.batch("clean");
    };
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "soak-client");
    thread.setDaemon(true);
    return thread;
  }
}
