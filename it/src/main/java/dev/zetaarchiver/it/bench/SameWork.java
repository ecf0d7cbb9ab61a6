package dev.zetaarchiver.it.bench;

import java.util.ArrayList;
import java.util.List;

/**
 * What the same work takes on an engine with the agent and on one without. The CPU time settles
 * where the wall time does not, since it leaves out the waiting for a database or for a core.
 */
record SameWork(Samples seconds, Samples cpu) {
  interface Work {
    /** Returns the wall time that counts, once the engine has nothing left to do for it. */
    double seconds(Engine engine) throws Exception;
  }

  static SameWork inTurns(int warmUps, int pairs, Engine agent, Engine stock, Work work)
      throws Exception {
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    ThreadCpu ourThreads = new ThreadCpu(agent);
    ThreadCpu theirThreads = new ThreadCpu(stock);
    Samples seconds =
        Timing.inTurns(
            warmUps, pairs, () -> run(agent, work, ours), () -> run(stock, work, theirs));
    ourThreads.use().say("CPU a job with the agent", ThreadCpu::group, ours.size());
    theirThreads.use().say("CPU a job " + Engine.STOCK, ThreadCpu::group, theirs.size());
    return new SameWork(seconds, new Samples(ours, theirs).between(warmUps, ours.size()));
  }

  private static double run(Engine engine, Work work, List<Double> cpu) throws Exception {
    ThreadCpu threads = new ThreadCpu(engine);
    double seconds = work.seconds(engine);
    cpu.add(threads.ofJobs());
    return seconds;
  }

  /** Returns the CPU time with its target, and the wall time without one. */
  List<Row> rows(String what, int percentMore) {
    return List.of(
        Row.of("Engine CPU time for " + what, Unit.SECONDS, Engine.STOCK, cpu)
            .atMostPercentMore(percentMore),
        Row.of("Time for the same", Unit.SECONDS, Engine.STOCK, seconds).withoutTarget());
  }
}
