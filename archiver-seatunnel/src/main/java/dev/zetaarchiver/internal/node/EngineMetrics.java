package dev.zetaarchiver.internal.node;

import com.hazelcast.spi.impl.NodeEngineImpl;
import dev.zetaarchiver.internal.health.Metrics;
import dev.zetaarchiver.internal.model.RunHistory;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.seatunnel.engine.server.NodeExtension;

/** Adds our series to the engine's {@code /metrics}. Those of a job go when the job does. */
final class EngineMetrics extends Collector {
  private final Metrics metrics;
  private final Map<Long, RunHistory> running;

  private EngineMetrics(Metrics metrics, Map<Long, RunHistory> running) {
    this.metrics = metrics;
    this.running = running;
  }

  static void register(NodeEngineImpl nodeEngine, Metrics metrics, Map<Long, RunHistory> running) {
    ((NodeExtension) nodeEngine.getNode().getNodeExtension())
        .getCollectorRegistry()
        .register(new EngineMetrics(metrics, running));
  }

  @Override
  public List<MetricFamilySamples> collect() {
    List<MetricFamilySamples> families = new ArrayList<>(archiveFamilies());
    CounterMetricFamily restores =
        new CounterMetricFamily(
            "zeta_archiver_pipeline_restores_total",
            "Restores of a running job's pipeline, under every master.",
            Arrays.asList("job_id", "pipeline_id"));
    GaugeMetricFamily failures =
        new GaugeMetricFamily(
            "zeta_archiver_job_last_failure_timestamp_seconds",
            "When a running job last failed, by category.",
            Arrays.asList("job_id", "category"));
    running.forEach(
        (jobId, history) -> {
          history
              .pipelines()
              .forEach(
                  pipeline ->
                      restores.addMetric(
                          Arrays.asList(jobId.toString(), String.valueOf(pipeline.pipelineId())),
                          pipeline.restoreCount()));
          Map<String, Long> latest = new TreeMap<>();
          history
              .failures()
              .forEach(
                  failure ->
                      latest.merge(
                          Objects.toString(failure.category(), "OTHER"),
                          failure.timestamp(),
                          Math::max));
          latest.forEach(
              (category, at) ->
                  failures.addMetric(Arrays.asList(jobId.toString(), category), at / 1000.0));
        });
    families.add(restores);
    families.add(failures);
    return families;
  }

  private Collection<MetricFamilySamples> archiveFamilies() {
    Map<String, MetricFamilySamples> families = new LinkedHashMap<>();
    metrics
        .samples()
        .forEach(
            sample ->
                families
                    .computeIfAbsent(
                        sample.name(),
                        name ->
                            new MetricFamilySamples(
                                name,
                                sample.counter() ? Type.COUNTER : Type.GAUGE,
                                sample.help(),
                                new ArrayList<>()))
                    .samples
                    .add(
                        new MetricFamilySamples.Sample(
                            sample.name(),
                            new ArrayList<>(sample.labels().keySet()),
                            new ArrayList<>(sample.labels().values()),
                            sample.value())));
    return families.values();
  }
}
