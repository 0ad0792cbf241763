package dev.muster.core.repair;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Certainty;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Roll;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Finding;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Hashes;
import dev.muster.core.model.Loop;
import dev.muster.core.model.Page;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Inspection;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One walk over the live store, segment by segment and at a set pace. A healthy account looks faulty for a moment
 * between two steps of its node, so a fault counts only if a second look, a little later, finds it unchanged.
 */
public final class Sweep {
    private static final Duration SECOND_LOOK_AFTER = ofSeconds(1);
    private static final Duration RETRY_AFTER = ofSeconds(1);
    private static final int TRIES = 3;
    private static final int MAX_PAGE = 1_000;
    private static final int PAGES_PER_SECOND = 10;
    private static final int MAX_PAGES_AWAITING_SECOND_LOOK = 32;

    /**
     * What to sweep, and how.
     *
     * @param segments empty for all
     */
    public record Order(boolean apply, List<String> segments, int keysPerSecond) {}

    private final Order order;
    private final Repairs repairs;
    private final Registry registry;
    private final Certainty certainty;
    private final Loop loop;
    private final Tally tally = new Tally();
    private final Deque<CompletableFuture<Void>> secondLooks = new ArrayDeque<>();
    /** Hashes of the users and devices seen in this segment: a walk meets each user at several keys. */
    private final LongSet seen = new LongOpenHashSet();

    private volatile CompletableFuture<Void> gate = Futures.done();
    private volatile boolean aborted;

    public Sweep(Order order, Repairs repairs, Registry registry, Certainty certainty, Loop loop) {
        this.order = order;
        this.repairs = repairs;
        this.registry = registry;
        this.certainty = certainty;
        this.loop = loop;
    }

    /** Completes when the sweep has ended, however it did. Failures are in the tally. */
    public CompletableFuture<Void> run() {
        return loop.call(() -> loop.on(repairs.keyspace().segments()))
                .thenCompose(all -> {
                    List<Keyspace.Segment> chosen = choose(all);
                    chosen.forEach(tally::plan);
                    return Futures.inBatches(chosen, 1, segment -> walk(segment.id()));
                })
                .thenCompose(walked -> Futures.all(List.copyOf(secondLooks)).thenRun(() -> {}))
                .exceptionally(failure -> failed("", failure));
    }

    public Tally.Counts counts() {
        return tally.counts();
    }

    public boolean isPaused() {
        return !gate.isDone();
    }

    public boolean isAborted() {
        return aborted;
    }

    public synchronized void pause() {
        if (!isPaused() && !aborted) {
            gate = new CompletableFuture<>();
        }
    }

    public synchronized void resume() {
        gate.complete(null);
    }

    public synchronized void abort() {
        aborted = true;
        resume();
    }

    private List<Keyspace.Segment> choose(List<Keyspace.Segment> all) {
        for (String id : order.segments()) {
            if (all.stream().noneMatch(segment -> segment.id().equals(id))) {
                throw new Refusal(Refusal.Code.NOT_FOUND, "The live store has no segment " + id + ".");
            }
        }
        return all.stream()
                .filter(segment ->
                        order.segments().isEmpty() || order.segments().contains(segment.id()))
                .toList();
    }

    private CompletableFuture<Void> walk(String segment) {
        seen.clear();
        CompletableFuture<Void> walked = new CompletableFuture<>();
        step(segment, Page.START, TRIES, walked);
        return walked;
    }

    private void step(String segment, String cursor, int tries, CompletableFuture<Void> walked) {
        loop.when(
                loop.on(gate)
                        .thenCompose(
                                open -> aborted ? completedFuture(Optional.<String>empty()) : page(segment, cursor)),
                next -> next.ifPresentOrElse(
                        following -> step(segment, following, TRIES, walked), () -> walked.complete(null)),
                failure -> {
                    if (tries > 1 && failure instanceof Unavailable) {
                        loop.schedule(RETRY_AFTER, () -> step(segment, cursor, tries - 1, walked));
                    } else {
                        walked.complete(failed(segment, failure));
                    }
                });
    }

    /** Checks one page, and answers with the next cursor once the pace allows. */
    private CompletableFuture<Optional<String>> page(String segment, String cursor) {
        int size = Math.min(MAX_PAGE, order.keysPerSecond() / PAGES_PER_SECOND);
        return loop.on(repairs.keyspace().walk(segment, cursor, size)).thenCompose(stretch -> {
            CompletableFuture<Void> paced =
                    loop.after(ofSeconds(stretch.keysWalked()).dividedBy(order.keysPerSecond()));
            Optional<String> next = Optional.ofNullable(stretch.page().next());
            return registry.roll()
                    .thenAcceptBothAsync(
                            inspect(unseen(stretch.page().items())),
                            (roll, accounts) -> tally.walked(
                                    segment, stretch.keysWalked(), firstLook(segment, accounts, roll), next.isEmpty()),
                            loop)
                    .thenComposeAsync(
                            looked -> secondLooks.size() > MAX_PAGES_AWAITING_SECOND_LOOK
                                    ? secondLooks.remove()
                                    : Futures.done(),
                            loop)
                    .thenCombine(paced, (room, waited) -> next);
        });
    }

    private Map<UserId, Set<DeviceId>> unseen(List<Keyspace.Trace> traces) {
        Map<UserId, Set<DeviceId>> users = new LinkedHashMap<>();
        for (Keyspace.Trace trace : traces) {
            if (!seen.contains(hash(trace.user(), trace.device()))) {
                Stream.ofNullable(trace.device())
                        .forEach(users.computeIfAbsent(trace.user(), user -> new TreeSet<>())::add);
            }
        }
        return users;
    }

    private CompletableFuture<List<Inspection>> inspect(Map<UserId, Set<DeviceId>> users) {
        return Futures.each(users.entrySet(), user -> repairs.leases().inspect(user.getKey(), user.getValue()));
    }

    /** Answers with how many of the accounts are new to this sweep. */
    private int firstLook(String segment, List<Inspection> accounts, Roll roll) {
        int fresh = 0;
        Map<Inspection, Set<Finding>> suspects = new LinkedHashMap<>();
        for (Inspection account : accounts) {
            account.devices().forEach(device -> seen.add(hash(account.user(), device.id())));
            if (seen.add(hash(account.user(), null))) {
                fresh++;
                tally.checked(account.recomputed());
            }
            Set<Finding> findings = Findings.in(account, roll);
            if (!findings.isEmpty()) {
                suspects.put(account, findings);
            }
        }
        if (!suspects.isEmpty()) {
            secondLooks.add(loop.after(SECOND_LOOK_AFTER)
                    .thenCompose(waited -> loop.on(gate))
                    .thenCompose(open -> certainty.whenSure())
                    .thenCompose(sure -> registry.roll())
                    .thenCompose(later -> Futures.each(
                            suspects.entrySet(), suspect -> secondLook(suspect.getKey(), suspect.getValue(), later)))
                    .handleAsync((looked, failure) -> failure == null ? null : failed(segment, failure), loop));
        }
        return fresh;
    }

    private CompletableFuture<Void> secondLook(Inspection first, Set<Finding> suspected, Roll roll) {
        Set<DeviceId> devices =
                first.devices().stream().map(Inspection.Device::id).collect(Collectors.toCollection(TreeSet::new));
        return repairs.leases().inspect(first.user(), devices).thenCompose(second -> {
            Set<Finding> findings = Findings.in(second, roll);
            if (aborted
                    || Collections.disjoint(findings, suspected)
                    || !Objects.equals(first.account(), second.account())) {
                return Futures.done();
            }
            findings.retainAll(suspected);
            tally.found(second.user(), findings);
            boolean repairable = repairs.settler().canSave() || !findings.equals(Set.of(Finding.UNSAVED));
            return order.apply() && repairable
                    ? repairs.repair(second, roll).thenRun(() -> tally.repaired(second.user()))
                    : Futures.done();
        });
    }

    private @Nullable Void failed(String segment, Throwable failure) {
        tally.failed(segment, failure);
        return null;
    }

    private static long hash(UserId user, @Nullable DeviceId device) {
        return Hashes.of(device == null ? user.value() : user + "\t" + device);
    }
}
