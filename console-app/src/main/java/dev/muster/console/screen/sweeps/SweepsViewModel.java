package dev.muster.console.screen.sweeps;

import static java.util.stream.Collectors.joining;

import dev.muster.console.live.Live;
import dev.muster.console.live.Status;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
import dev.muster.core.model.Finding;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.SweepPlan;
import dev.muster.core.ops.SweepReport;
import dev.muster.core.ops.SweepRun;
import dev.muster.styles.Tone;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sweeps that this console has started, one at a time. */
final class SweepsViewModel {
    private static final int KEPT = 50;

    /** A run as it stood at the last look. */
    record Past(int number, SweepPlan plan, SweepReport report) {
        String mode() {
            return report.applied() ? "Apply" : "Dry run";
        }

        long found() {
            return report.findings().values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }

        Status phase() {
            Tone tone = switch (report.phase()) {
                case RUNNING -> Tone.BUSY;
                case PAUSED, ABORTED -> Tone.QUIET;
                case DONE -> Tone.GOOD;
                case INCOMPLETE -> Tone.TROUBLE;
            };
            return new Status(tone, Words.of(report.phase()));
        }
    }

    /** {@code accounts} is null before any sweep has looked. */
    record Found(Finding finding, @Nullable Long accounts, List<UserId> samples) {}

    private record Started(int number, SweepPlan plan, SweepRun run) {}

    private final Live live;
    private final Deque<Started> runs = new ArrayDeque<>();

    SweepsViewModel(Live live) {
        this.live = live;
    }

    /** Completes with the result in a sentence. */
    CompletableFuture<String> start(SweepPlan plan, Function<SweepPlan, SweepRun> starter) {
        if (running().isPresent()) {
            throw new Refusal(Refusal.Code.CONFLICT, "A sweep is under way. Wait for it, or abort it.");
        }
        Started started = new Started(runs.isEmpty() ? 1 : runs.getFirst().number() + 1, plan, starter.apply(plan));
        runs.push(started);
        if (runs.size() > KEPT) {
            runs.removeLast();
        }
        return started.run().finished().thenApply(report -> {
            if (report.phase() == SweepReport.Phase.INCOMPLETE) {
                throw new Unavailable(result(report).text());
            }
            return result(report).text();
        });
    }

    Optional<SweepRun> running() {
        return Optional.ofNullable(runs.peek())
                .map(Started::run)
                .filter(run -> !run.finished().isDone());
    }

    /** Newest first. */
    List<Past> past() {
        return runs.stream()
                .map(started ->
                        new Past(started.number(), started.plan(), started.run().report()))
                .toList();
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

    static Status result(SweepReport report) {
        String checked = Words.count(report.checked(), "account");
        String found = Arrays.stream(Finding.values())
                .filter(finding -> report.findings().getOrDefault(finding, 0L) > 0)
                .map(finding -> Words.count(report.findings().get(finding)) + " " + finding.word())
                .collect(joining(", "));
        String repaired = report.applied()
                ? " Repaired " + Words.count(report.repaired(), "account") + "."
                : " Nothing was changed.";
        return switch (report.phase()) {
            case RUNNING -> new Status(Tone.BUSY, "Sweeping: " + checked + " checked so far.");
            case PAUSED -> new Status(Tone.QUIET, "Paused after " + checked + ".");
            case ABORTED -> new Status(Tone.QUIET, "Aborted after " + checked + "." + repaired);
            case INCOMPLETE ->
                new Status(Tone.TROUBLE, "Incomplete after " + checked + "." + repaired + " " + report.problem());
            case DONE ->
                found.isEmpty()
                        ? new Status(
                                Tone.GOOD,
                                "Checked " + checked + " (" + Words.count(report.online()) + " online, "
                                        + Words.count(report.away()) + " away) and found nothing wrong.")
                        : new Status(
                                report.applied() ? Tone.GOOD : Tone.WARNING,
                                "Checked " + checked + " and found " + found + "." + repaired);
        };
    }
}
