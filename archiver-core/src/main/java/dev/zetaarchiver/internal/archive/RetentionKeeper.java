package dev.zetaarchiver.internal.archive;

import dev.zetaarchiver.internal.audit.retention.Eraser;
import dev.zetaarchiver.internal.audit.retention.Keeping;
import dev.zetaarchiver.internal.audit.retention.PendingDeletion;
import dev.zetaarchiver.internal.audit.retention.Proposal;
import dev.zetaarchiver.internal.audit.retention.Retention;
import dev.zetaarchiver.internal.audit.retention.RetentionPolicy;
import dev.zetaarchiver.internal.audit.retention.RetentionState;
import dev.zetaarchiver.internal.audit.retention.Role;
import dev.zetaarchiver.internal.audit.retention.Sweep;
import dev.zetaarchiver.internal.audit.retention.SweepReport;
import dev.zetaarchiver.internal.audit.seals.Journal;
import dev.zetaarchiver.internal.backend.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.commons.lang3.tuple.Pair;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes this process's settings to the archive's rule, and deletes what that rule lets expire. */
public final class RetentionKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionKeeper.class);

  /** Longer than the pause between two reconciliations, so a lasting conflict stays in view. */
  private static final long CONFLICT_MILLIS = Duration.ofHours(2).toMillis();

  private final ArchiveInfoFile info;
  private final Storage storage;
  private final Journal journal;
  private final Eraser eraser;
  private volatile @Nullable Retention settings;
  private volatile @Nullable Role role;
  private volatile @Nullable PendingDeletion pending;
  private volatile @Nullable String conflict;
  private volatile long conflictAt;
  private volatile @Nullable RetentionState shown;

  /** The settings with which this process has reconciled since it took up its role. */
  private volatile @Nullable Retention reconciled;

  /** This process's name among the archive's writers, and the settings that it records. */
  private volatile @Nullable Pair<String, SharedSettings> shared;

  RetentionKeeper(Storage storage, ArchiveInfoFile info, Journal journal, Eraser eraser) {
    this.storage = storage;
    this.info = info;
    this.journal = journal;
    this.eraser = eraser;
  }

  /** Returns the archive's rule as of at most five seconds ago. */
  public RetentionState state() throws IOException {
    return info.retention();
  }

  /** Returns what the rule and the holds of at most five seconds ago keep now. */
  public Keeping keeping() throws IOException {
    return info.keeping();
  }

  /** As {@link #keeping}, by what was last read, and null if nothing was. Does no I/O. */
  public @Nullable Keeping lastKeeping() {
    return info.lastKeeping();
  }

  /** Gives the settings that each later {@link #reconcile} records. Does no I/O. */
  public void share(SharedSettings settings, String writer) {
    shared = Pair.of(writer, settings);
  }

  /**
   * Sets a node's settings against the archive's rule, as far as its role allows. A node calls this
   * when it takes up a role, and then at least once an hour. A standby's call is one read.
   */
  public RetentionState reconcile(Retention settings, Role role) throws IOException {
    this.settings = settings;
    this.role = role;
    if (role == Role.STANDBY) {
      reconciled = null;
      info.read();
      return review(info.retention());
    }
    info.createOrMend();
    Pair<String, SharedSettings> own = shared;
    if (own != null) {
      info.share(own.getLeft(), own.getRight());
    }
    RetentionState before = info.retention();
    RetentionState after = info.update(recorded -> policy().reconcile(recorded, settings, role));
    noteChange(before, after, settings.equals(reconciled));
    reconciled = settings;
    return review(after);
  }

  /**
   * Deletes expired runs and abandoned temporary files, and merges the index. A node first
   * reconciles again.
   */
  public SweepReport sweep(boolean dryRun) throws IOException {
    storage.coverage.refresh();
    RetentionState state = beforeSweep(dryRun);
    Sweep sweep = new Sweep(storage, journal, info.holds, state);
    if (!dryRun) {
      eraser.finishRecent();
    }
    return (dryRun ? sweep.dryRun() : sweep.run()).retention(state.rule()).pending(pending).build();
  }

  /**
   * Nothing is deleted by a rule that was read a while ago, or from an archive of a newer format.
   */
  private RetentionState beforeSweep(boolean dryRun) throws IOException {
    Retention own = settings;
    Role ownRole = role;
    if (!dryRun) {
      return own == null || ownRole == null
          ? review(info.update(recorded -> policy().beforeSweep(recorded)))
          : reconcile(own, ownRole);
    }
    info.read();
    return review(policy().beforeSweep(info.retention()));
  }

  /** Returns what a proposal, or a sweep at this time, would delete after its wait. */
  public Optional<PendingDeletion> pendingDeletion() throws IOException {
    info.read();
    RetentionState recorded = info.retention();
    shown = recorded;
    review(policy().withKnownTime(recorded));
    return Optional.ofNullable(pending);
  }

  /** Ends the wait of the last {@link #pendingDeletion}. False if the state has changed since. */
  public boolean applyPendingDeletion() throws IOException {
    RetentionState seen = shown;
    if (seen == null) {
      return false;
    }
    RetentionState applied = policy().apply(seen);
    return review(info.update(recorded -> recorded.equals(seen) ? applied : recorded))
        .equals(applied);
  }

  /** Brings {@link Archive#status} up to date, and changes nothing. */
  public void inspect() throws IOException {
    review(info.retention());
    info.indexHasGap();
  }

  /** Counts what waits to be deleted. */
  private RetentionState review(RetentionState state) throws IOException {
    pending = policy().pending(state, info.holds.recent());
    return state;
  }

  ImmutableArchiveStatus status(boolean indexMissing, @Nullable String sealing) {
    RetentionState state = info.lastRead();
    Retention own = settings;
    PendingDeletion waiting = pending;
    // Where nobody sweeps, as under a server of an old archive, nothing is about to be deleted.
    boolean idle = waiting != null && waiting.effectiveAt() == null && own == null;
    return ImmutableArchiveStatus.builder()
        .retention(state)
        .settings(own)
        .pending(idle ? null : waiting)
        .disagrees(own != null && state != null && disagrees(own, state))
        .conflict(Math.abs(storage.clock.millis() - conflictAt) < CONFLICT_MILLIS ? conflict : null)
        .indexMissing(indexMissing)
        .sealing(sealing)
        .build();
  }

  private boolean disagrees(Retention own, RetentionState state) {
    Retention rule = state.rule();
    Proposal proposal = state.proposal();
    if (proposal != null && proposal.retention().equals(own)) {
      return false;
    }
    // A standby may look before the master has created the rule.
    return rule == null
        ? own.isShorterThan(null) && (reconciled != null || proposal != null)
        : own.isShorterThan(rule) || rule.isShorterThan(own);
  }

  // At its start a master undoes what its own earlier settings did. Later it undoes another's.
  private void noteChange(RetentionState before, RetentionState after, boolean running) {
    Retention old = before.rule();
    Retention rule = after.rule();
    Proposal proposal = before.proposal();
    Proposal next = after.proposal();
    String undone = null;
    if (proposal != null
        && !proposal.equals(next)
        && (next != null
            || !proposal.retention().equals(rule)
            || proposal.proposedAt() > storage.clock.millis())
        && (next == null
            || !next.retention().equals(proposal.retention())
            || proposal.proposedAt() > next.proposedAt())) {
      undone =
          "a proposal to delete by the rule "
              + proposal.retention().inWords()
              + ", made when a clock read "
              + Instant.ofEpochSecond(proposal.proposedAt() / 1000);
    } else if (old != null && rule != null && old.isShorterThan(rule)) {
      undone = "the shorter rule " + old.inWords();
    }
    if (undone != null && running) {
      conflict =
          "Nodes disagree: this master has set aside "
              + undone
              + ". Give all nodes that share the archive the right time and the same keep-after-expiry.";
      conflictAt = storage.clock.millis();
    } else if (undone != null) {
      LOG.info("This node's settings have set aside {}", undone);
    }
    if (rule != null && !rule.equals(old)) {
      LOG.info("The archive's retention is now {}", rule.inWords());
    }
  }

  private RetentionPolicy policy() {
    return new RetentionPolicy(storage);
  }
}
