package dev.zetaarchiver.internal.insights;

import dev.zetaarchiver.internal.format.CauseKey;
import dev.zetaarchiver.internal.history.Finding;
import dev.zetaarchiver.internal.index.Column;
import dev.zetaarchiver.internal.index.ImmutableJobFilter;
import dev.zetaarchiver.internal.index.JobFilter;
import dev.zetaarchiver.internal.index.Keys;
import dev.zetaarchiver.internal.index.Outcome;
import dev.zetaarchiver.internal.index.Position;
import dev.zetaarchiver.internal.index.Range;
import dev.zetaarchiver.internal.index.Scan;
import dev.zetaarchiver.internal.index.SummaryPage;
import dev.zetaarchiver.internal.io.IoExecutor;
import dev.zetaarchiver.internal.run.RunKey;
import dev.zetaarchiver.internal.run.RunSummary;
import dev.zetaarchiver.internal.run.Snapshot;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.commons.lang3.tuple.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about many runs from the index's columns. Safe for many threads.
 *
 * <p>Each method takes {@code unindexed}: ended runs that the index may lack. None counts twice.
 */
public final class Insights {
  /** Runs of this long ago are compared with earlier ones, and their series are listed. */
  public static final Duration RECENT = Duration.ofDays(35);

  /** So many older runs are searched for the config that a page's oldest run came after. */
  private static final int RUNS_BEFORE_PAGE = 5;

  private final Scan scan;
  private final Clock clock;
  private final ConfigMarks marks = new ConfigMarks();
  private final Mutes mutes;
  private final IoExecutor.Task<List<Expectation>> expected;
  private final TableGrouping tables;
  private final PerSeries<SeriesFacts> known =
      new PerSeries<>(SeriesFacts::of, SeriesFacts.COLUMNS);
  private final Memo<Strays> strays = new Memo<>();
  private final Memo<CauseLifetimes.Lives> lives = new Memo<>();
  private final Overviews overviews = new Overviews();

  public Insights(
      Scan scan,
      Clock clock,
      Mutes mutes,
      IoExecutor.Task<List<Expectation>> expected,
      FailableFunction<RunKey, Optional<Snapshot>, IOException> snapshots) {
    this.mutes = mutes;
    this.expected = expected;
    tables = new TableGrouping(snapshots);
    this.scan = scan;
    this.clock = clock;
  }

  public Overview overview(List<RunningJob> running, ZoneId zone, List<RunSummary> unindexed)
      throws IOException {
    return askStates(
        running,
        unindexed,
        states -> overviews.of(states, new CauseLifetimes(states.index, lives), tables, zone));
  }

  /**
   * Returns every series, but for those that ran long ago and need nobody. Those that are down come
   * first.
   */
  public Groups<SeriesStatus> states(
      int limit, List<RunningJob> running, List<RunSummary> unindexed) throws IOException {
    return askStates(
        running,
        unindexed,
        states -> {
          List<SeriesStates.Entry> all = states.all(entry -> !entry.hasLapsed());
          all.sort(
              Comparator.<SeriesStates.Entry, Boolean>comparing(entry -> !entry.state.isDown())
                  .thenComparingLong(entry -> -entry.facts.last.finishTime));
          List<SeriesStatus> found = states.unmatched();
          int total = found.size() + all.size();
          found.addAll(states.describe(all.subList(0, Math.min(limit, all.size()))));
          return Groups.of(found, total, !states.index.whole());
        });
  }

  /**
   * Returns the series whose next run is overdue, failing ones too, each with its last run. None is
   * muted.
   */
  public Groups<SeriesStatus> overdue(List<RunningJob> running, List<RunSummary> unindexed)
      throws IOException {
    return askStates(
        running,
        unindexed,
        states -> {
          List<SeriesStatus> found = states.unmatched();
          found.removeIf(SeriesStatus::muted);
          found.addAll(
              states.describe(
                  states.all(entry -> entry.overdue != null && !states.isMutedKey(entry.facts.key)),
                  entry -> entry.facts.last));
          return Groups.all(found, !states.index.whole());
        });
  }

  /** Returns the tables that have missed a declared schedule. None is muted. */
  public Groups<TableStatus> overdueTables(List<RunningJob> running, List<RunSummary> unindexed)
      throws IOException {
    return askStates(
        running, unindexed, states -> Overviews.overdueTables(states, tables, Integer.MAX_VALUE));
  }

  /** Lists the tables that were written lately, the stale ones first. */
  public Groups<TableStatus> tables(
      TableQuery query, int offset, int limit, List<RunningJob> running, List<RunSummary> unindexed)
      throws IOException {
    return askStates(running, unindexed, states -> tables.page(states, query, offset, limit));
  }

  /** Returns the mutes that are in force, with the names of what they mute. */
  public List<Mute> muted() throws IOException {
    return mutes.inForce().isEmpty()
        ? Collections.emptyList()
        : askStates(Collections.emptyList(), Collections.emptyList(), Overviews::mutes);
  }

  /** Here a filter's fingerprint is that of the cause, and not of any failure of a run. */
  public Groups<Cause> causes(
      JobFilter filter, ZoneId zone, int offset, int limit, List<RunSummary> unindexed)
      throws IOException {
    return causes(filter, Collections.emptySet(), zone, offset, limit, unindexed);
  }

  /** Takes only the causes in one of these states, if any is given. */
  public Groups<Cause> causes(
      JobFilter filter,
      Set<Cause.State> wanted,
      ZoneId zone,
      int offset,
      int limit,
      List<RunSummary> unindexed)
      throws IOException {
    return ask(
        unindexed,
        state -> {
          CauseLifetimes lifetimes = new CauseLifetimes(state, lives);
          return new CauseGrouping(state, lifetimes, filter, zone)
              .page(
                  cause -> wanted.isEmpty() || wanted.contains(lifetimes.state(cause)),
                  offset,
                  limit);
        });
  }

  /**
   * Returns the start of the range that {@link #series} covers. A search by state reaches every
   * series that is down.
   */
  public long seriesSince(JobFilter filter, Set<SeriesState> wanted) throws IOException {
    long end = Math.min(Range.of(filter).until, clock.millis());
    if (filter.since() != null || wanted.isEmpty()) {
      return ObjectUtils.getIfNull(filter.since(), end - RECENT.toMillis());
    }
    return askStates(
        Collections.emptyList(),
        Collections.emptyList(),
        states ->
            states.all(entry -> wanted.contains(entry.state) && !entry.hasLapsed()).stream()
                .mapToLong(entry -> Position.startOfDay(entry.facts.last.finishTime))
                .reduce(PerSeries.historyOf(end).since, Math::min));
  }

  public Groups<Series> series(JobFilter filter, int offset, int limit, List<RunSummary> unindexed)
      throws IOException {
    return series(
        filter,
        Collections.emptySet(),
        SeriesOrder.LAST_RUN,
        offset,
        limit,
        Collections.emptyList(),
        unindexed);
  }

  /**
   * Lists the series with their figures. It takes only those in one of the states, if any is given.
   */
  public Groups<Series> series(
      JobFilter filter,
      Set<SeriesState> wanted,
      SeriesOrder order,
      int offset,
      int limit,
      List<RunningJob> running,
      List<RunSummary> unindexed)
      throws IOException {
    JobFilter bounded = ImmutableJobFilter.copyOf(filter).withSince(seriesSince(filter, wanted));
    return askStates(
        running,
        unindexed,
        states -> SeriesGrouping.page(states, bounded, wanted, order, offset, limit));
  }

  public SeriesRuns seriesRuns(
      JobFilter filter, @Nullable String cursor, int limit, List<RunSummary> unindexed)
      throws IOException {
    return seriesRuns(filter, cursor, limit, Collections.emptyList(), unindexed);
  }

  /** Returns a page of the runs of the series that a filter names, each beside those before it. */
  public SeriesRuns seriesRuns(
      JobFilter filter,
      @Nullable String cursor,
      int limit,
      List<RunningJob> running,
      List<RunSummary> unindexed)
      throws IOException {
    Scan runs = scan.filter(filter).including(unindexed);
    SummaryPage page = runs.after(cursor).page(limit);
    String next = page.nextCursor();
    List<RunSummary> older =
        next == null ? Collections.emptyList() : runs.after(next).page(RUNS_BEFORE_PAGE).data();
    Set<RunKey> changed = marks.changedAmong(scan, page.data(), older);
    ImmutableSeriesRuns compared =
        ask(unindexed, state -> SeriesGrouping.compare(state, page.data(), changed));
    ImmutableSeriesRuns shown =
        compared.withNextCursor(next).withDamaged(compared.damaged() || page.indexDamaged());
    List<RunSummary> latest =
        cursor == null || page.data().isEmpty() ? page.data() : runs.page(1).data();
    if (latest.isEmpty()) {
      return shown;
    }
    RunSummary newest = latest.get(0);
    long since = seriesSince(filter, Collections.emptySet());
    JobFilter covered =
        ImmutableJobFilter.copyOf(filter)
            .withSince(
                newest.finishTime() >= since ? since : newest.finishTime() - RECENT.toMillis());
    return askStates(
        running, unindexed, states -> SeriesGrouping.withFigures(shown, states, covered, newest));
  }

  /**
   * Returns {@code FEW_ROWS}, {@code SLOW} and {@code SHARED_CAUSE}, where they hold for an ended
   * run.
   *
   * @param workers how many its cluster had, if that is known
   */
  public List<Finding> findings(
      RunSummary line, @Nullable Integer workers, List<RunSummary> unindexed) throws IOException {
    RunSummary run = scan.seriesRules().apply(line);
    RunFacts facts = RunFacts.of(run);
    if (facts.outcome == Outcome.FINISHED) {
      return ask(
          unindexed,
          state ->
              Drift.find(state.track(facts.series, facts.finishTime, facts.finishTime), facts));
    }
    return facts.outcome.bad()
        ? ask(unindexed, state -> SharedCause.find(state, run, workers))
        : Collections.emptyList();
  }

  /**
   * For a run that drifts, returns when the first of the runs that drift in a row with it ended.
   */
  public OptionalLong driftBegan(RunSummary run, List<RunSummary> unindexed) throws IOException {
    RunFacts facts = RunFacts.of(scan.seriesRules().apply(run));
    return facts.outcome != Outcome.FINISHED
        ? OptionalLong.empty()
        : ask(
            unindexed,
            state ->
                Drift.began(state.track(facts.series, facts.finishTime, facts.finishTime), facts));
  }

  /**
   * Whether no run before this one had its cause. False if it has none, or if that cannot be told,
   * as after an upgrade.
   */
  public boolean hasNewCause(RunSummary run, List<RunSummary> unindexed) throws IOException {
    String key = CauseKey.of(run);
    if (key == null) {
      return false;
    }
    List<RunSummary> withRun = new ArrayList<>(unindexed);
    withRun.add(run);
    return standing(key, withRun)
        .equals(Optional.of(ImmutableCauseStanding.of(Cause.State.NEW, run.finishTime())));
  }

  /** Tells how a cause stands, unless that is unknown or no run is counted under it. */
  public Optional<CauseStanding> standing(String causeKey, List<RunSummary> unindexed)
      throws IOException {
    long cause = Keys.parse(causeKey);
    CauseLifetimes lifetimes = ask(unindexed, state -> new CauseLifetimes(state, lives));
    long firstSeen = lifetimes.firstSeen(cause);
    return Optional.ofNullable(firstSeen == CauseLifetimes.NEVER ? null : lifetimes.state(cause))
        .map(state -> ImmutableCauseStanding.of(state, firstSeen));
  }

  /** Returns how the series' run before this one ended, if there was one in the 50 days before. */
  public Optional<String> previousStatus(RunSummary run, List<RunSummary> unindexed)
      throws IOException {
    long before = run.finishTime() - 1;
    long series = Column.SERIES.numberOf(scan.seriesRules().apply(run));
    List<RunFacts> track = ask(unindexed, state -> state.track(series, before, before));
    return track.isEmpty()
        ? Optional.empty()
        : Optional.of(track.get(track.size() - 1).outcome.status);
  }

  private <T> T askStates(
      List<RunningJob> running,
      List<RunSummary> unindexed,
      FailableFunction<SeriesStates, T, IOException> question)
      throws IOException {
    List<Expectation> expectations = new ArrayList<>(expected.call());
    expectations.removeIf(entry -> !entry.usable());
    Map<String, Mute> muted = mutes.inForce();
    return ask(
        unindexed,
        index -> {
          Map<Long, SeriesFacts> facts = known.of(index, index.reach());
          Strays series =
              strays.get(
                  index,
                  Pair.of(facts, Position.startOfDay(index.now)),
                  () -> new Strays(index, facts));
          return question.apply(new SeriesStates(index, series, running, expectations, muted));
        });
  }

  private <T> T ask(
      List<RunSummary> unindexed, FailableFunction<IndexState, T, IOException> question)
      throws IOException {
    return scan.including(unindexed)
        .consistently(all -> question.apply(new IndexState(all, clock.millis())));
  }
}
