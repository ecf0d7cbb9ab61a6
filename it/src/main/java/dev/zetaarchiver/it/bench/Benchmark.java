package dev.zetaarchiver.it.bench;

import dev.zetaarchiver.it.harness.Build;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "benchmark.sh",
    description = "Measures the archiver beside its peers and prints a Markdown table.",
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  @Parameters(
      paramLabel = "MEASURE",
      completionCandidates = Measure.Names.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies every job count, from 0.001 to 1. Default: 1.")
  private double scale = 1;

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Keeps generated data for reuse, and logs. Default: it/target/benchmark.")
  private Path folder = Build.root().resolve("it/target/benchmark");

  @Option(names = "--prepare", description = "Fetches Flink, generates all data and stops.")
  private boolean prepare;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  @SuppressWarnings("unused") // Read by picocli.
  private boolean help;

  private Benchmark() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    List<Measure> measures;
    try {
      if (!(scale >= 0.001 && scale <= 1)) {
        throw new IllegalArgumentException("--scale is " + scale + "; give 0.001 to 1.");
      }
      measures = Measure.named(names);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      return CommandLine.ExitCode.USAGE;
    }
    Workspace work = new Workspace(folder, scale);
    if (prepare) {
      work.prepare();
      return CommandLine.ExitCode.OK;
    }
    Report report = new Report(scale);
    for (Measure measure : measures) {
      Workspace.say("Measuring " + measure);
      long start = System.nanoTime();
      try {
        for (Row row : measure.take(work)) {
          Workspace.say(row.markdown());
          report.add(row);
        }
      } catch (Exception | AssertionError e) {
        // The other measures take minutes and are still worth having.
        e.printStackTrace();
        report.addFailure(measure);
      }
      Workspace.say(measure + " took " + Unit.SECONDS.format(Timing.secondsSince(start)));
    }
    System.out.print(report.markdown());
    return report.isComplete() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }
}
