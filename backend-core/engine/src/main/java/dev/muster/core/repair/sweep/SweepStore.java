package dev.muster.core.repair.sweep;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.muster.core.archive.Archive;
import dev.muster.core.erasure.LiveFenceStore;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Finding;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The stored sweeps. Only the process that runs a sweep writes its report. Anybody may write the command beside it,
 * which is kept until the sweep ends. It may be used from any thread.
 */
public record SweepStore(Archive archive, Registry registry, LiveFenceStore fences, Clock clock) {
    private static final int LISTED = 50;

    /**
     * A run, and when its owner last wrote it by the live store's clock. The findings that the first release cannot read are
     * kept beside the report.
     */
    record Stored(
            @JsonProperty("report") SweepReport older,
            Instant writtenAt,
            @Nullable Map<Finding, Long> newerFindings,
            @Nullable Map<Finding, List<UserId>> newerSamples) {
        static Stored of(SweepReport report, Instant writtenAt) {
            return new Stored(
                    report.withFindings(part(report.findings(), true), part(report.samples(), true)),
                    writtenAt,
                    part(report.findings(), false),
                    part(report.samples(), false));
        }

        SweepReport whole() {
            return older.withFindings(both(older.findings(), newerFindings), both(older.samples(), newerSamples));
        }

        private static <V> Map<Finding, V> part(Map<Finding, V> all, boolean inFirstRelease) {
            Map<Finding, V> part = both(all, null);
            part.keySet().removeIf(finding -> finding.isInFirstRelease() != inFirstRelease);
            return part;
        }

        private static <V> Map<Finding, V> both(Map<Finding, V> some, @Nullable Map<Finding, V> others) {
            Map<Finding, V> both = new EnumMap<>(Finding.class);
            both.putAll(some);
            both.putAll(requireNonNullElse(others, Map.of()));
            return both;
        }
    }

    /** Newest first. */
    public CompletableFuture<List<SweepReport>> list() {
        return archive.latest(Archive.Series.SWEEPS, clock.now(), LISTED)
                .thenCombine(
                        registry.memberList(),
                        (entries, memberList) -> entries.stream()
                                .map(entry -> entry.as(Stored.class))
                                .map(run -> run.whole().isOver()
                                                || run.writtenAt()
                                                        .plus(StoredSweep.JOB_LEASE)
                                                        .isAfter(memberList.at())
                                        ? run.whole()
                                        : run.whole().withPhase(run.whole().phase(), SweepReport.ORPHANED))
                                .toList());
    }

    /** The sampled users and the operators' reasons, as a place for erasure. */
    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                "Stored sweeps",
                user -> all().thenApply(entries -> entries.stream()
                        .filter(entry -> !without(user, entry).equals(entry))
                        .count()),
                user -> all().thenCompose(entries -> Futures.each(
                                entries.stream()
                                        .filter(entry -> !without(user, entry).equals(entry))
                                        .toList(),
                                entry -> archive.put(Archive.Series.SWEEPS, without(user, entry))))
                        .thenRun(() -> {}));
    }

    CompletableFuture<Void> write(SweepReport report) {
        List<UserId> sampled = report.sampled().distinct().toList();
        return Futures.each(sampled, fences::isFenced)
                .thenCombine(
                        registry.memberList(),
                        (fenced, memberList) -> Stored.of(
                                report.withoutSamplesOf(user -> fenced.get(sampled.indexOf(user))), memberList.at()))
                .thenCompose(run -> archive.put(Archive.Series.SWEEPS, entry(report, run)));
    }

    CompletableFuture<Optional<SweepReport>> read(Archive.Entry command) {
        return archive.read(Archive.Series.SWEEPS, command.at(), command.at(), LISTED)
                .thenApply(entries -> entries.stream()
                        .filter(entry -> entry.id().equals(command.id()))
                        .findFirst()
                        .map(entry -> entry.as(Stored.class).whole()));
    }

    CompletableFuture<List<Archive.Entry>> commands() {
        return archive.latest(Archive.Series.SWEEP_WISHES, clock.now(), LISTED);
    }

    CompletableFuture<Optional<Archive.Entry>> commandOf(String id) {
        return commands()
                .thenApply(all ->
                        all.stream().filter(command -> command.id().equals(id)).findFirst());
    }

    CompletableFuture<Void> putCommand(Archive.Entry command) {
        return archive.put(Archive.Series.SWEEP_WISHES, command);
    }

    CompletableFuture<Void> close(Archive.Entry command) {
        return archive.remove(Archive.Series.SWEEP_WISHES, command);
    }

    static Archive.Entry entry(SweepReport run, Object value) {
        return Archive.Entry.of(run.startedAt(), run.id(), value);
    }

    private CompletableFuture<List<Archive.Entry>> all() {
        return archive.latest(Archive.Series.SWEEPS, clock.now(), Integer.MAX_VALUE);
    }

    private static Archive.Entry without(UserId user, Archive.Entry entry) {
        Stored run = entry.as(Stored.class);
        SweepReport report = run.whole()
                .withoutSamplesOf(user::equals)
                .withAuthor(run.whole().by().without(user));
        return report.equals(run.whole()) ? entry : entry(report, Stored.of(report, run.writtenAt()));
    }
}
