package dev.zetaarchiver.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.archive.ExportReport;
import dev.zetaarchiver.internal.audit.Problem;
import dev.zetaarchiver.internal.audit.seals.SigningKey;
import dev.zetaarchiver.internal.cli.export.ExportFolder;
import dev.zetaarchiver.internal.cli.export.Exporter;
import dev.zetaarchiver.internal.cli.export.Format;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.parsing.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = "Export runs with a manifest and checksums, for an audit or a move.",
    footer = {
      "  zeta-archiver export --since 2026-01-01 --until 2026-03-31 --out q1",
      "  zeta-archiver export -a history-archive --format parquet --out tables",
      "  zeta-archiver export --status failed --out - | jq .errorMsg"
    })
final class ExportCommand extends ArchiveCommand {
  @Option(
      names = {"-o", "--out"},
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder, or - for JSON Lines on stdout.")
  Path out = Path.of("");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "jsonl (whole snapshots; the default), csv or parquet (a file for each table).")
  Format format = Format.JSONL;

  @Option(
      names = "--signing-key",
      paramLabel = "FILE",
      description = "Add SHA256SUMS.sig, signed with this private key in PEM.")
  @Nullable Path keyFile;

  @Mixin FilterOptions filters = new FilterOptions();
  @Mixin Times times = new Times();

  @Override
  int run() throws IOException {
    JobFilter filter = filters.parse(times.zone, clock);
    boolean streamed = out.toString().equals("-");
    if (streamed && format != Format.JSONL) {
      throw new UsageException(
          "--format " + format + " writes several files. Give --out a folder.");
    }
    if (!streamed && (out.toString().contains(":/") || out.toString().isBlank())) {
      throw new UsageException("--out takes a local folder, or - for stdout.");
    }
    if (!streamed && !ExportFolder.isFree(out)) {
      throw new UsageException(
          "--out: " + out + " exists, and an export never overwrites. Give a new or empty folder.");
    }
    if (streamed && keyFile != null) {
      throw new UsageException(
          "--signing-key signs the checksums of a folder. Give --out a folder.");
    }
    SigningKey key =
        keyFile == null ? null : SmallFiles.key("--signing-key", keyFile, SigningKey::parse);

    Archive archive = openExisting();
    Progress progress =
        new Progress(
            terminal,
            "Exporting",
            () -> streamed || !filter.equals(JobFilter.all()) ? 0 : countJobs(archive));
    // Streamed data may share the screen with stderr, where a bar would cut into it.
    Exporter exporter =
        new Exporter(archive, filter, clock, streamed ? jobs -> {} : progress::update);
    ExportReport report =
        streamed ? exporter.toStream(terminal.out()) : exporter.toFolder(out, format, key);
    report.unreadable().forEach(problem -> terminal.say(describe(problem)));
    if (report.pastRetention()) {
      terminal.say(
          "Warning: the range reaches past retention. Runs that finished before "
              + Instant.ofEpochMilli(requireNonNull(report.retainedSince()))
              + " may have expired, so the export does not count as complete.");
    }
    boolean indexOnly =
        report.unreadable().stream()
            .allMatch(problem -> problem.kind() == Problem.Kind.MISSING_INDEX);
    String done =
        "Exported " + Words.count(report.exported(), "run") + (streamed ? "" : " to " + out);
    return report.unreadableCount() == 0
        ? finish(true, done + ".")
        : finish(
            false,
            done
                + ", but the export is incomplete: "
                + (indexOnly
                    ? "part of the index is missing. Run reindex, and export again."
                    : Words.count(report.unreadableCount(), "object")
                        + " could not be read, or is not as recorded. Run verify."));
  }
}
