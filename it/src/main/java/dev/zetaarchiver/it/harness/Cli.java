package dev.zetaarchiver.it.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs the tarball's {@code bin/zeta-archiver}. */
public final class Cli {
  private static final Path OUTPUT = Build.newFolder("cli");
  private static final AtomicInteger RUNS = new AtomicInteger();

  private final List<String> launcher;
  private final Map<String, String> environment = new HashMap<>();
  private Path directory = OUTPUT;

  private Cli(List<String> launcher) {
    this.launcher = launcher;
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
  }

  public static Cli packaged() {
    return at(Build.install().resolve("bin/zeta-archiver"));
  }

  /** Another launcher; {@code prefix} is a command that runs it, such as {@code setpriv}. */
  public static Cli at(Path launcher, String... prefix) {
    List<String> command = new ArrayList<>(List.of(prefix));
    command.add(launcher.toString());
    return new Cli(command);
  }

  public Cli env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Cli in(Path workingDirectory) {
    directory = workingDirectory;
    return this;
  }

  /** Runs to the end. Arguments are passed as their {@code toString()}. */
  public Result run(Object... arguments) {
    Child child = start(arguments);
    return new Result(child.awaitExit(), child.out(), child.err());
  }

  /** Starts a command that stays up, such as {@code serve}. */
  public Child start(Object... arguments) {
    List<String> command = new ArrayList<>(launcher);
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().putAll(environment);
    int run = RUNS.incrementAndGet();
    return Child.start(builder, OUTPUT.resolve(run + ".out"), OUTPUT.resolve(run + ".err"));
  }

  public record Result(int exitCode, String out, String err) {
    /** This result, if the command succeeded. */
    public Result ok() {
      if (exitCode != 0) {
        throw new AssertionError("The command failed: " + this);
      }
      return this;
    }

    public JsonNode json() {
      return Rest.parse(ok().out());
    }
  }
}
