package dev.zetaarchiver.internal.cli;

import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.audit.Problem;
import dev.zetaarchiver.internal.audit.retention.Retention;
import dev.zetaarchiver.internal.audit.seals.KeySource;
import dev.zetaarchiver.internal.backend.CallListener;
import dev.zetaarchiver.internal.backend.ResilientStore;
import dev.zetaarchiver.internal.backend.TimeLimits;
import dev.zetaarchiver.internal.format.Json;
import dev.zetaarchiver.internal.insights.Groups;
import dev.zetaarchiver.internal.insights.RunningJob;
import dev.zetaarchiver.internal.view.RunningJobs;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.Listing;
import java.io.IOException;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that works on one archive. The archive is closed when the command ends. */
@Command(abbreviateSynopsis = true)
abstract class ArchiveCommand extends Subcommand {
  static final String INDEX_DAMAGED =
      "Part of the index is damaged, missing or in cold storage, so runs may be missing. Run reindex.";

  private static final int MAX_REASON_LENGTH = 1000;

  @Mixin ArchiveOptions where = new ArchiveOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private @Nullable Archive opened;

  abstract int run() throws IOException;

  @Override
  public final Integer call() throws IOException {
    try {
      return run();
    } finally {
      if (opened != null) {
        opened.close();
      }
    }
  }

  final ResilientStore openStore(TimeLimits limits) {
    return new ResilientStore(where.openStore(terminal), limits, CallListener.NONE);
  }

  /** Opens the archive, or the place for a new one. */
  final Archive open(ArchiveStore store, KeySource keys) {
    opened = Archive.open(store, clock, keys);
    return opened;
  }

  final Archive openExisting() throws IOException {
    return openExisting(openStore(TimeLimits.ofCommand()), KeySource.NONE);
  }

  /**
   * Opens the archive to tell which jobs are overdue, and names the schedules that cannot count.
   */
  final Archive openForStates() throws IOException {
    Archive archive = openExisting();
    archive.status().unusableSchedules().forEach(terminal::say);
    return archive;
  }

  /** Opens the archive, so that a mistyped location is an error and not an empty archive. */
  final Archive openExisting(ArchiveStore store, KeySource keys) throws IOException {
    Archive archive = open(store, keys);
    if (archive.info().isEmpty()) {
      try (Listing jobs = store.list("jobs/")) {
        if (jobs.next() == null) {
          throw new IOException(
              store.location()
                  + ": no archive here (archive.json is missing). Check the path or the prefix.");
        }
      }
      terminal.say(store.location() + " has jobs but no archive.json, so nothing in it expires.");
    }
    return archive;
  }

  /** Returns a reason as it may be kept for good. */
  final String reason(String option, String typed) {
    if (typed.isBlank() || typed.length() > MAX_REASON_LENGTH) {
      throw new UsageException(
          option + " takes a text of 1 to " + MAX_REASON_LENGTH + " characters.");
    }
    return where.redactor().redact(typed.strip());
  }

  /** Returns the running jobs, from their saved copies. */
  final Groups<RunningJob> running(Archive archive) throws IOException {
    return RunningJobs.saved(archive, clock.millis(), where.stuckAfter());
  }

  /** Reads an option with a parser whose errors start with the option's name. */
  static <T> T chosen(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException("--" + e.getMessage());
    }
  }

  static long countJobs(Archive archive) throws IOException {
    return archive.scan().count().total();
  }

  static String describe(Problem problem) {
    return "%s %s: %s"
        .formatted(
            problem.kind().toString().toLowerCase(Locale.ROOT), problem.key(), problem.reason());
  }

  static String describe(@Nullable Retention rule) {
    if (rule == null) {
      return "No retention rule is recorded, so nothing expires.";
    }
    if (!rule.isPlain()) {
      return "Jobs are kept for " + rule.inWords() + " after they finish.";
    }
    return rule.expiresAt(0) == null
        ? "Jobs are kept forever."
        : "Jobs expire " + rule.inWords() + " after they finish.";
  }

  final void print(Problem problem) {
    terminal.print(describe(problem));
  }

  final void printJson(Object value) throws IOException {
    terminal.printJson(Json.mapper().writerWithDefaultPrettyPrinter(), value);
    terminal.print("");
  }

  /** Says what a list lacks, and returns whether that makes it incomplete. */
  final boolean reportGaps(boolean damaged) {
    terminal.flush();

    if (damaged) {
      terminal.say(INDEX_DAMAGED);
    }
    return damaged;
  }

  /** Ends with a message, which follows the data also where both go to one place. */
  final int finish(boolean whole, String message) {
    terminal.flush();
    terminal.say(message);
    return whole ? Errors.DONE : Errors.FAILED;
  }
}
