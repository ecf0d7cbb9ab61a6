package dev.zetaarchiver.internal.archive;

import dev.zetaarchiver.internal.audit.retention.PendingDeletion;
import dev.zetaarchiver.internal.audit.retention.Retention;
import dev.zetaarchiver.internal.audit.retention.RetentionState;
import java.util.ArrayList;
import java.util.List;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** What a process last learned of the archive's rule and index, for health and the log. */
@Value.Immutable
public abstract class ArchiveStatus {
  /** Null until the store has answered. */
  public abstract @Nullable RetentionState retention();

  /** The rule in this node's settings. */
  public abstract @Nullable Retention settings();

  public abstract @Nullable PendingDeletion pending();

  /** How another master has lately gone against this one, in a sentence. */
  public abstract @Nullable String conflict();

  /** True if the settings are neither the rule in force nor the proposed one. */
  public abstract boolean disagrees();

  public abstract boolean indexMissing();

  /** What went wrong when this process last sealed, in a sentence. */
  public abstract @Nullable String sealing();

  /** See {@link SharedSettings#unusableSchedules}. */
  public abstract List<String> unusableSchedules();

  /**
   * True if history is about to be deleted, is stored and not listed, or is not protected by a
   * seal.
   */
  public final boolean atRisk() {
    PendingDeletion pending = pending();
    return indexMissing() || (pending != null && pending.threatensRuns()) || sealing() != null;
  }

  /** Returns a sentence for each thing that an operator should know, the gravest first. */
  public final List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (indexMissing()) {
      warnings.add(
          "Part of the index is missing, so lists and exports leave stored runs out. The active master rebuilds it. Without one, run zeta-archiver reindex.");
    }
    String sealing = sealing();
    if (sealing != null) {
      warnings.add(sealing);
    }
    RetentionState state = retention();
    Retention rule = state == null ? null : state.rule();
    PendingDeletion pending = pending();
    if (pending != null) {
      warnings.add(pending.inWords(rule));
    }
    Retention settings = settings();
    if (settings != null && disagrees()) {
      warnings.add(
          "This node's settings give a retention of "
              + settings.inWords()
              + ", but the archive's rule is "
              + (rule == null ? "forever" : rule.inWords())
              + ", and that one is in force. Give all nodes that share the archive the same keep-after-expiry and history-job-expire-minutes.");
    }
    String conflict = conflict();
    if (conflict != null) {
      warnings.add(conflict);
    }
    warnings.addAll(unusableSchedules());
    return warnings;
  }
}
