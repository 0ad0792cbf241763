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
        return run.finished().thenApply(report -> {
            if (report.phase() == SweepReport.Phase.INCOMPLETE) {
                throw new Unavailable(SweepText.result(report).text());
            }
            return SweepText.result(report).text();
        });
    }

    /**
     * Returns all sweeps, newest first. For those that this console started it uses the live report, which is newer
     * than the stored copy.
     */
    List<SweepReport> runs() {
        Map<String, SweepReport> byId = new HashMap<>();
        stored.value().orElse(List.of()).forEach(run -> byId.put(run.id(), run));
        validOwnRuns().forEach(run -> byId.put(run.report().id(), run.report()));
        return byId.values().stream()
                .sorted(comparing(SweepReport::startedAt).reversed())
                .toList();
    }

    /**
     * Returns the sweep to show until a row is selected: the latest that this console started, or else the latest of
     * all.
     */
    Optional<SweepReport> latest() {
        return validOwnRuns()
                .findFirst()
                .map(SweepRun::report)
                .or(() -> runs().stream().findFirst());
    }

    /**
     * Returns the run behind a report if this console started it and it is not stored. Pausing or aborting such a run
     * does not change the deployment, so it needs no unlock.
     */
    Optional<SweepRun> unstoredRun(SweepReport report) {
        return validOwnRuns()
                .filter(run -> run.report().id().equals(report.id())
                        && stored.value().orElse(List.of()).stream()
                                .noneMatch(kept -> kept.id().equals(report.id())))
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
                        report.map(known -> known.findings().get(finding)).orElse(null),
                        report.map(known -> known.samples().get(finding)).orElse(List.of())))
                .toList();
    }

    /** Returns this console's runs, except those that were refused or that another process has taken over. */
    private Stream<SweepRun> validOwnRuns() {
        return ownRuns.stream().filter(run -> !run.finished().isCompletedExceptionally());
    }
}
