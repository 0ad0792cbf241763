package dev.muster.console.screen.sweeps;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.styles.Tone;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The deployment's stored sweeps, and the dry runs that only this console knows of. */
final class SweepsViewModel {
    private static final int MAX_OWN_RUNS = 50;

    /** One row of the findings table. {@code accounts} is null until a sweep has run. */
    record FindingRow(Finding finding, @Nullable Long accounts, List<UserId> samples) {}

    private final SharedFeeds sharedFeeds;
    private final Feed<List<SweepReport>> stored;
    private final Deque<SweepRun> ownRuns = new ArrayDeque<>();

    SweepsViewModel(SharedFeeds sharedFeeds) {
        this.sharedFeeds = sharedFeeds;
        stored = new Feed<>(sharedFeeds.loop());
        stored.setQuery(() -> sharedFeeds
                        .deployment()
                        .value()
                        .filter(view -> view.durableStore() == null)
                        .isPresent()
                ? completedFuture(List.of())
                : sharedFeeds.inspector().sweeps());
    }

    Feed<List<SweepReport>> stored() {
        return stored;
    }

    /** Starts a sweep, and completes with a one-sentence summary of its result. */
    CompletableFuture<String> start(Supplier<SweepRun> starter) {
        if (ownRuns.stream().anyMatch(run -> !run.finished().isDone())) {
            throw new Refusal(Refusal.Code.CONFLICT, "A sweep is under way. Wait for it, or abort it.");
        }
        SweepRun run = starter.get();
        ownRuns.push(run);
        if (ownRuns.size() > MAX_OWN_RUNS) {
            ownRuns.removeLast();
        }
        return sharedFeeds.loop().on(run.finished()).thenApply(report -> {
            if (report.phase() == SweepReport.Phase.INCOMPLETE) {
                throw new Unavailable(SweepText.result(report).text()
                        + (storedCopy(report).isPresent() ? " If a node takes it over, this screen follows it." : ""));
            }
            return SweepText.result(report).text();
        });
    }

    /** Returns all sweeps, newest first. */
    List<SweepReport> runs() {
        Map<String, SweepReport> byId = new HashMap<>();
        stored.value().orElse(List.of()).forEach(run -> byId.put(run.id(), run));
        validOwnRuns().forEach(run -> byId.merge(run.report().id(), run.report(), SweepsViewModel::truer));
        return byId.values().stream()
                .sorted(comparing(SweepReport::startedAt).reversed())
                .toList();
    }

    /**
     * This console's own report is newer than the stored copy while it runs the sweep. Once it has given up, the sweep
     * is whatever is stored, because a node may have taken it over.
     */
    private static SweepReport truer(SweepReport stored, SweepReport own) {
        return stored.isOver() || own.phase() == SweepReport.Phase.INCOMPLETE ? stored : own;
    }

    /**
     * Returns the sweep to show until a row is selected: the latest that this console started, or else the latest of
     * all.
     */
    Optional<SweepReport> latest() {
        List<SweepReport> all = runs();
        return ownRuns.stream()
                .flatMap(own ->
                        all.stream().filter(run -> run.id().equals(own.report().id())))
                .findFirst()
                .or(() -> all.stream().findFirst());
    }

    /**
     * Returns the run behind a report if this console started it and it is not stored. Pausing or aborting such a run
     * does not change the deployment, so it needs no unlock.
     */
    Optional<SweepRun> unstoredRun(SweepReport report) {
        return validOwnRuns()
                .filter(run -> run.report().id().equals(report.id())
                        && storedCopy(report).isEmpty())
                .findFirst();
    }

    private Optional<SweepReport> storedCopy(SweepReport report) {
        return stored.value().orElse(List.of()).stream()
                .filter(kept -> kept.id().equals(report.id()))
                .findFirst();
    }

    List<String> segments() {
        return sharedFeeds.shards().value().stream()
                .flatMap(view -> view.shards().stream())
                .filter(shard -> shard.slotCount() > 0)
                .map(shard -> shard.primary().address())
                .toList();
    }

    List<BarList.Bar> progress(Optional<SweepReport> report) {
        return report.map(known -> known.segments().stream()
                        .map(segment -> new BarList.Bar(
                                segment.id(),
                                segment.progress(),
                                segment.problem() == null ? Formats.percent(segment.progress()) : "failed",
                                segment.problem() == null ? Tone.GOOD : Tone.ERROR))
                        .toList())
                .orElseGet(() -> segments().stream()
                        .map(segment -> new BarList.Bar(segment, 0, Formats.UNKNOWN, Tone.GOOD))
                        .toList());
    }

    static List<FindingRow> findings(Optional<SweepReport> report) {
        return Arrays.stream(Finding.values())
                .map(finding -> new FindingRow(
                        finding,
                        report.map(known -> known.findings().getOrDefault(finding, 0L))
                                .orElse(null),
                        report.map(known -> known.samples().getOrDefault(finding, List.of()))
                                .orElse(List.of())))
                .toList();
    }

    /** Returns this console's runs, except those that were refused or that another process has taken over. */
    private Stream<SweepRun> validOwnRuns() {
        return ownRuns.stream().filter(run -> !run.finished().isCompletedExceptionally());
    }
}
