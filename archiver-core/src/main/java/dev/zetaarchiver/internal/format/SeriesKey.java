package dev.zetaarchiver.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.zetaarchiver.internal.run.LaunchedBy;
import dev.zetaarchiver.internal.run.RunSummary;
import dev.zetaarchiver.internal.run.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Names the recurring job that a run belongs to. A line stores the key of its exact name, whose
 * rule cannot change, because every release derives it again to verify the index. Readers use
 * {@link SeriesRules}.
 */
public final class SeriesKey {
  /** What the engine and its client call a job that was given no name. */
  private static final List<String> DEFAULT_NAMES = Arrays.asList("SeaTunnel_Job", "SeaTunnel", "");

  private static final Pattern NUMBERING = Pattern.compile("^pipeline-\\d+ |\\[\\d+]");

  private SeriesKey() {}

  /**
   * Returns the key of a run's series by the built-in rule, unless {@link SeriesRules} has set it.
   */
  public static @Nullable String derive(RunSummary run) {
    String name = run.jobName();
    if (run.exactSeries() != null || Summaries.mayBeCut(name, Summaries.MAX_NAME_CHARS)) {
      return run.exactSeries() != null ? run.series() : ofExactName(run);
    }
    NameStem stem = name != null && isOwn(name) ? NameStem.of(name) : null;
    if (stem != null && !stem.ambiguous) {
      return ofName(stem.text);
    }
    List<String> listed = Summaries.certainTables(run);
    Set<String> tables = undated(listed);
    String launcher = launcherOf(run);
    // Without a DAG, as after a refusal, nothing shows that two names are one job.
    if (run.connectors().isEmpty()
        || (stem == null && launcher == null && tables.containsAll(listed))) {
      return ofExactName(run);
    }
    Set<String> written = undated(run.writtenTables());
    written.retainAll(tables);
    return Digests.of(
        Arrays.asList(
            stem == null ? null : stem.text, run.connectors(), tables, written, launcher));
  }

  /**
   * Connectors alone do not tell two jobs apart, so a run without tables goes by its workflow too.
   */
  private static @Nullable String launcherOf(RunSummary run) {
    return !run.tables().isEmpty() || run.connectors().isEmpty() ? null : taskOf(run);
  }

  /**
   * Returns what stays of a run's name from run to run, or the whole name if that is too little. A
   * job without a name is called after what tells its series apart.
   */
  static @Nullable String nameOf(RunSummary run) {
    String name = run.jobName();
    if (!isOwn(name)) {
      Set<String> written = undated(run.writtenTables());
      String task = taskOf(run);
      String mark =
          !written.isEmpty()
              ? "writing " + written.iterator().next()
              : task == null ? null : "of " + StringUtils.removeEnd(task, "/");
      return mark == null
          ? name
          : "job " + mark.replace(Dates.BLANK, "*") + (written.size() > 1 ? " and others" : "");
    }
    return name == null || (run.connectors().isEmpty() && !followsFrom(name))
        ? name
        : NameStem.of(name).label;
  }

  /** True for the form of name that {@link #nameOf} gives a job without one. */
  public static boolean mayBeMadeUp(String seriesName) {
    return seriesName.matches("(?s)job (writing|of) .+");
  }

  /**
   * Returns what a run without a DAG shares with the other runs of its job, or null if its name
   * alone gives its series.
   */
  public static @Nullable String ofStem(RunSummary run) {
    String name = run.jobName();
    if (name == null || !isOwn(name) || Summaries.mayBeCut(name, Summaries.MAX_NAME_CHARS)) {
      return null;
    }
    NameStem stem = NameStem.of(name);
    if (!stem.ambiguous) {
      return null;
    }
    // Of 4711_job too little is left, unless the scheduler names the task.
    String task = stem.label.equals(stem.text) ? null : taskOf(run);
    return Digests.of(Arrays.asList(task == null ? stem.label : stem.text, task));
  }

  private static @Nullable String taskOf(RunSummary run) {
    LaunchedBy by = run.launchedBy();
    return by == null || by.workflow() == null
        ? null
        : Dates.blank(StringUtils.joinWith("/", by.scheduler(), by.workflow(), by.task()));
  }

  private static Set<String> undated(List<String> tables) {
    return tables.stream().map(Dates::blank).collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns the key that a line stores, by which a saved link may know the run's series. */
  public static @Nullable String ofExactName(RunSummary run) {
    String name = run.jobName();
    if (run.exactSeries() != null) {
      return run.exactSeries();
    }
    if (name != null && isOwn(name)) {
      // The first release stored none.
      return run.series() == null ? ofName(name) : run.series();
    }
    // The stored key is still that of other jobs with these connectors.
    return launcherOf(run) == null ? run.series() : null;
  }

  /**
   * True if the series follows from the name in a line, whatever the run's connectors and tables.
   */
  static boolean followsFrom(@Nullable String name) {
    return name != null
        && isOwn(name)
        && !Summaries.mayBeCut(name, Summaries.MAX_NAME_CHARS)
        && !NameStem.of(name).ambiguous;
  }

  /** False for the names that the engine gives a job without one. */
  public static boolean isOwn(@Nullable String name) {
    return name != null && !DEFAULT_NAMES.contains(name);
  }

  /** Returns the key of the runs that were given this name. */
  public static String ofName(String name) {
    return Digests.of(name);
  }

  /** Returns null for a run that has neither a name of its own nor a DAG. */
  public static @Nullable String of(Snapshot run) {
    String name = run.jobName();
    if (name != null && isOwn(name)) {
      return ofName(name);
    }
    if (Summaries.verticesOf(run).isEmpty()) {
      return null;
    }
    Set<String> parts = new TreeSet<>();
    for (JsonNode vertex : Summaries.verticesOf(run)) {
      String connector = connectorOf(vertex);
      parts.add(connector);
      vertex.path("tablePaths").forEach(table -> parts.add(connector + " " + table.asText()));
    }
    parts.addAll(run.writtenTables());
    return Digests.of(parts);
  }

  /** "pipeline-1 [Source[0]-Jdbc]" has numbers that follow the order of the config's blocks. */
  static String connectorOf(JsonNode vertex) {
    return NUMBERING.matcher(vertex.path("vertexName").asText()).replaceAll("");
  }
}
