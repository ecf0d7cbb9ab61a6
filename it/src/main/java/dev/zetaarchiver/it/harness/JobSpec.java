package dev.zetaarchiver.it.harness;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.it.connector.Controls;
import dev.zetaarchiver.it.connector.Fault;
import dev.zetaarchiver.it.connector.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job for the test connector. It starts as one pipeline of ten rows, with no restores, no wait
 * between restores and no periodic checkpoints.
 */
public final class JobSpec {
  private static final long DAY_MILLIS = 86_400_000;

  private final ObjectNode env = JsonNodeFactory.instance.objectNode();
  private final ObjectNode options = JsonNodeFactory.instance.objectNode();
  private final boolean streaming;
  private List<Script> scripts = List.of(new Script());
  private long rows = 10;
  private @Nullable Long id;

  private JobSpec(String name, boolean streaming) {
    this.streaming = streaming;
    env.put("job.name", name).put("job.mode", streaming ? "STREAMING" : "BATCH");
    env.put("job.retry.times", 0).put("job.retry.interval.seconds", 0);
    if (streaming) {
      env.put("checkpoint.interval", DAY_MILLIS);
    }
  }

  /** A job that finishes. */
  public static JobSpec batch(String name) {
    return new JobSpec(name, false);
  }

  /** A job that runs until it is stopped. */
  public static JobSpec streaming(String name) {
    return new JobSpec(name, true);
  }

  /** A batch job that fails once with each fault and ends FAILED. */
  public static JobSpec failing(String name, Fault... faults) {
    return recovering(name, faults).retries(faults.length - 1);
  }

  /** A batch job that fails once with each fault and then finishes. */
  public static JobSpec recovering(String name, Fault... faults) {
    Script script = new Script();
    for (int attempt = 0; attempt < faults.length; attempt++) {
      script.failOn(attempt, faults[attempt]);
    }
    return batch(name).pipelines(script).retries(faults.length);
  }

  /** One pipeline for each script. */
  public JobSpec pipelines(Script... scripts) {
    this.scripts = List.of(scripts);
    return this;
  }

  public JobSpec pipelines(int count, Script script) {
    scripts = Collections.nCopies(count, script);
    return this;
  }

  /** Rows for each subtask and attempt. */
  public JobSpec rows(long rows) {
    this.rows = rows;
    return this;
  }

  /** Subtasks in each pipeline. Each is a task group, and the pipeline has one more. */
  public JobSpec parallelism(int subtasks) {
    return env("parallelism", subtasks);
  }

  public JobSpec retries(int restores) {
    return env("job.retry.times", restores);
  }

  public JobSpec retryIntervalSeconds(int seconds) {
    return env("job.retry.interval.seconds", seconds);
  }

  public JobSpec checkpointEveryMillis(long millis) {
    return env("checkpoint.interval", millis);
  }

  /** Asks for a worker that does not exist, so that the job gets no slots. */
  public JobSpec unschedulable() {
    env.putObject("tag_filter").put("rack", "none");
    return this;
  }

  public JobSpec id(long id) {
    this.id = id;
    return this;
  }

  public JobSpec env(String key, Object value) {
    env.putPOJO(key, value);
    return this;
  }

  /**
   * An option of each source, which takes {@code password} and {@code table}, and ignores any
   * other.
   */
  public JobSpec option(String key, Object value) {
    options.putPOJO(key, value);
    return this;
  }

  @Nullable Long id() {
    return id;
  }

  /** Writes the scripts under a folder. A plain batch job has no controls and touches no file. */
  public List<Controls> install(Path folder) {
    List<Controls> pipelines = new ArrayList<>();
    if (streaming || !scripts.stream().allMatch(Script::isPlain)) {
      for (Script script : scripts) {
        Controls controls = new Controls(folder.resolve("pipeline-" + (pipelines.size() + 1)));
        controls.install(script);
        pipelines.add(controls);
      }
    }
    return pipelines;
  }

  /** The job's configuration as JSON, given what {@link #install} returned. */
  public String config(List<Controls> pipelines) {
    ObjectNode config = JsonNodeFactory.instance.objectNode();
    config.set("env", env);
    ArrayNode sources = config.putArray("source");
    ArrayNode sinks = config.putArray("sink");
    for (int i = 0; i < scripts.size(); i++) {
      ObjectNode source = sources.addObject().put("plugin_name", "Scripted");
      source.put("plugin_output", "rows" + i).put("rows", rows).setAll(options);
      if (!pipelines.isEmpty()) {
        source.put("controls", pipelines.get(i).folder().toString());
      }
      sinks.addObject().put("plugin_name", "Discard").putArray("plugin_input").add("rows" + i);
    }
    return config.toString();
  }
}
