package dev.muster.console.screen.sweeps;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.live.Feed;
import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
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
    private static final int KEPT = 50;

    /** {@code accounts} is null before any sweep has looked. */
    record Found(Finding finding, @Nullable Long accounts, List<UserId> samples) {}

    private final Live live;
    private final Feed<List<SweepReport>> stored;
    private final Deque<SweepRun> own = new ArrayDeque<>();

    SweepsViewModel(Live live) {
        this.live = live;
        stored = new Feed<>(live.loop());
        stored.follow(() -> live.deployment()
                        .value()
                        .filter(view -> view.durableStore() == null)
                        .isPresent()
                ? completedFuture(List.of())
                : live.inspector().sweeps());
    }

    Feed<List<SweepReport>> stored() {
        return stored;
    }

    /** Completes with the result in a sentence. */
    CompletableFuture<String> start(Supplier<SweepRun> starter) {
        if (own.stream().anyMatch(run -> !run.finished().isDone())) {
            throw new Refusal(Refusal.Code.CONFLICT, "A sweep is under way. Wait for it, or abort it.");
        }
        SweepRun run = starter.get();
        own.push(run);
        if (own.size() > KEPT) {
            own.removeLast();
        }
        return run.finished().thenApply(report -> {
            if (report.phase() == SweepReport.Phase.INCOMPLETE) {
                throw new Unavailable(SweepWords.result(report).text());
            }
            return SweepWords.result(report).text();
        });
    }

    /** Newest first. This console's own are fresher than their stored copies. */
    List<SweepReport> runs() {
        Map<String, SweepReport> byId = new HashMap<>();
        stored.value().orElse(List.of()).forEach(run -> byId.put(run.id(), run));
        known().forEach(run -> byId.put(run.report().id(), run.report()));
        return byId.values().stream()
                .sorted(comparing(SweepReport::startedAt).reversed())
                .toList();
    }

    /** What to show until a row is selected: this console's latest, or else anybody's. */
    Optional<SweepReport> latest() {
        return known().findFirst()
                .map(SweepRun::report)
                .or(() -> runs().stream().findFirst());
    }

    /** The run itself, if it is this console's and is not stored, so that steering it changes nothing in the deployment. */
    Optional<SweepRun> unstored(SweepReport report) {
        return known().filter(run -> run.report().id().equals(report.id())
                        && stored.value().orElse(List.of()).stream()
                                .noneMatch(kept -> kept.id().equals(report.id())))
                .findFirst();
    }

    List<String> segments() {
        return live.shards().value().stream()
                .flatMap(view -> view.shards().stream())
                .filter(shard -> shard.slotCount() > 0)
                .map(shard -> shard.primary().address())
                .toList();
    }

    List<Bars.Bar> progress(Optional<SweepReport> report) {
        return report.map(known -> known.segments().stream()
                        .map(segment -> new Bars.Bar(
                                segment.id(),
                                segment.progress(),
                                segment.problem() == null ? Words.percent(segment.progress()) : "failed",
                                segment.problem() == null ? Tone.GOOD : Tone.TROUBLE))
                        .toList())
                .orElseGet(() -> segments().stream()
                        .map(segment -> new Bars.Bar(segment, 0, Words.UNKNOWN, Tone.GOOD))
                        .toList());
    }

    static List<Found> findings(Optional<SweepReport> report) {
        return Arrays.stream(Finding.values())
                .map(finding -> new Found(
                        finding,
                        report.map(known -> known.findings().get(finding)).orElse(null),
                        report.map(known -> known.samples().get(finding)).orElse(List.of())))
                .toList();
    }

    /** Not one that was refused, or that another process has taken over. */
    private Stream<SweepRun> known() {
        return own.stream().filter(run -> !run.finished().isCompletedExceptionally());
    }
}
