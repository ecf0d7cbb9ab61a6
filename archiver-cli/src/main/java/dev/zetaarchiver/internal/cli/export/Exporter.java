package dev.zetaarchiver.internal.cli.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.archive.ArchiveInfo;
import dev.zetaarchiver.internal.archive.ExportReport;
import dev.zetaarchiver.internal.audit.seals.SigningKey;
import dev.zetaarchiver.internal.format.FormatException;
import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.format.SnapshotCodec;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.run.RunKey;
import dev.zetaarchiver.internal.run.RunSummary;
import dev.zetaarchiver.internal.run.Snapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One export of the runs that match a filter. */
public record Exporter(Archive archive, JobFilter filter, Clock clock, LongConsumer progress) {

  /** Writes whole snapshots, one a line. */
  public ExportReport toStream(OutputStream out) throws IOException {
    AtomicLong jobs = new AtomicLong();
    ExportReport report =
        archive.export(
            filter,
            (summary, json) -> {
              out.write(json);
              out.write('\n');
              progress.accept(jobs.incrementAndGet());
            });
    out.flush();

    return report;
  }

  /** Writes the data, the manifest and the checksums, or leaves nothing. */
  public ExportReport toFolder(Path path, Format format, @Nullable SigningKey key)
      throws IOException {
    Instant started = Instant.ofEpochMilli(clock.millis());
    try (ExportFolder folder = new ExportFolder(path)) {
      Map<String, Long> counts = new LinkedHashMap<>();
      ExportReport report =
          format == Format.JSONL
              ? toStream(folder.create("jobs.jsonl"))
              : toTables(folder, format, counts);
      counts.put("jobs", report.exported());
      folder.publish(manifest(started, format, report, counts), key);
      return report;
    }
  }

  private ExportReport toTables(ExportFolder folder, Format format, Map<String, Long> counts)
      throws IOException {
    List<TableFile> files = new ArrayList<>();
    for (Table table : Tables.ALL) {
      OutputStream out = folder.create(table.name() + "." + format);
      files.add(
          format == Format.CSV
              ? new CsvFile(table.columns(), out)
              : new ParquetFile(table.name(), table.columns(), out));
      counts.put(table.name(), 0L);
    }
    ExportReport report =
        archive.export(
            filter,
            this::rowsByTable,
            tables -> {
              for (int at = 0; at < files.size(); at++) {
                for (@Nullable Object[] cells : tables.get(at)) {
                  files.get(at).write(cells);
                }
                counts.merge(Tables.ALL.get(at).name(), (long) tables.get(at).size(), Long::sum);
              }
              progress.accept(counts.getOrDefault("jobs", 0L));
            });
    for (TableFile file : files) {
      file.finish();
    }
    return report;
  }

  private List<List<@Nullable Object[]>> rowsByTable(RunSummary stored, byte[] json)
      throws FormatException {
    Snapshot run = SnapshotCodec.parse(json);
    RunSummary summary = archive.seriesRules().apply(stored);
    return Tables.ALL.stream().map(table -> table.cellsOf(summary, run)).toList();
  }

  private byte[] manifest(
      Instant started, Format format, ExportReport report, Map<String, Long> counts)
      throws IOException {
    ArchiveInfo info = archive.info().orElse(null);
    ObjectNode manifest = Json.mapper().createObjectNode();
    manifest.put("formatVersion", Snapshot.FORMAT_VERSION);
    manifest.put("format", format.toString());
    manifest.put("exportedAt", started.toString());
    manifest.put("archive", archive.location());
    manifest.put("archiveId", info == null ? null : info.archiveId());
    manifest.putPOJO("retention", info == null ? null : info.retentionState().rule());
    manifest.putPOJO("filter", filter);
    manifest.put("complete", report.unreadableCount() == 0 && !report.pastRetention());
    manifest.putPOJO("counts", counts);
    manifest.put("unreadableCount", report.unreadableCount());
    manifest.putPOJO("unreadable", report.unreadable());
    Long retainedSince = report.retainedSince();
    manifest.put("pastRetention", report.pastRetention());
    manifest.put(
        "retainedSince",
        retainedSince == null ? null : Instant.ofEpochMilli(retainedSince).toString());
    manifest.putPOJO("head", report.head());
    manifest.put("unsealedCount", report.unsealedCount());
    manifest.putPOJO("unsealed", report.unsealed().stream().map(RunKey::toString).toList());
    manifest.put("importedCount", report.importedCount());
    manifest.putPOJO("imported", report.imported().stream().map(RunKey::toString).toList());
    String json = Json.mapper().writerWithDefaultPrettyPrinter().writeValueAsString(manifest);
    return (json + "\n").getBytes(StandardCharsets.UTF_8);
  }
}
