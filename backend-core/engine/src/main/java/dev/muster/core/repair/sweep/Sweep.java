package dev.muster.core.repair.sweep;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Certainty;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Roll;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Inspection;
import dev.muster.core.repair.Examination;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.Findings;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.repair.Repairs;
import dev.muster.core.text.Hashes;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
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
 * One walk over the live store, segment by segment and at a set pace. A healthy account looks faulty for a moment between
 * two steps of its node, so a fault counts only if a second look, a little later, finds it unchanged.
 */
public final class Sweep implements SweepRun {
    private static final Duration SECOND_LOOK_AFTER = ofSeconds(1);
    private static final Duration RETRY_AFTER = ofSeconds(1);
    private static final int TRIES = 3;
    private static final int MAX_PAGE = 5_000;
    private static final int PAGES_PER_SECOND = 10;
    private static final int MAX_PAGES_AWAITING_SECOND_LOOK = 32;

    private final SweepReport from;
    private final BitSet slots;
    private final Repairs repairs;
    private final Registry registry;
    private final Certainty certainty;
    private final Loop loop;
    private final Tally tally;
    private final Pace pace;

    private final CompletableFuture<SweepReport> finished = new CompletableFuture<>();
    /** Each completes after those before it, when its page has been dealt with. */
    private final Deque<CompletableFuture<Void>> pages = new ArrayDeque<>(List.of(Futures.done()));
    /** Hashes of the users, devices and foreign keys seen in this segment: a walk meets each user at several keys. */
    private final LongSet seen = new LongOpenHashSet();

    private volatile @Nullable String stalled;

    /** It goes on from a report, once it is started. */
    public Sweep(SweepReport from, Repairs repairs, Registry registry, Certainty certainty, Loop loop) {
        this.from = from;
        this.repairs = repairs;
        this.registry = registry;
        this.certainty = certainty;
        this.loop = loop;
        slots = SlotRange.bits(from.plan().slots());
        tally = new Tally(from);
        pace = new Pace(from);
    }

    /** Starts once something else has gone well, and ends as incomplete if it has not. */
    public Sweep startAfter(CompletableFuture<?> first) {
        Futures.when(
                loop.on(first)
                        .thenCompose(ready -> loop.on(repairs.keyspace().segments()))
                        .thenCompose(all -> {
                            List<Keyspace.Segment> chosen = choose(all);
                            tally.plan(chosen);
                            return Futures.inBatches(chosen, 1, segment -> walk(segment.id()));
                        })
                        .thenCompose(walked -> pages.getLast()),
                done -> end(),
                failure -> {
                    tally.failed("", failure);
                    end();
                });
        return this;
    }

    @Override
    public SweepReport report() {
        String held = pace.whyHeld();
        return finished.isDone()
                ? finished.join()
                : tally.report(plan(), pace.phase(), held == null ? stalled : held, null);
    }

    @Override
    public CompletableFuture<SweepReport> finished() {
        return finished;
    }

    @Override
    public void change(SweepChange change) {
        pace.change(change);
    }

    Pace pace() {
        return pace;
    }

    private void end() {
        finished.complete(tally.report(
                plan(),
                pace.isAborted() ? SweepReport.Phase.ABORTED : SweepReport.Phase.DONE,
                null,
                loop.clock().now()));
    }

    private SweepPlan plan() {
        return from.plan().at(pace.intensity());
    }

    private List<Keyspace.Segment> choose(List<Keyspace.Segment> all) {
        List<String> named = from.plan().segments();
        for (String id : named) {
            if (all.stream().noneMatch(segment -> segment.id().equals(id))) {
                throw new Refusal(Refusal.Code.NOT_FOUND, "The live store has no segment " + id + ".");
            }
        }
        return all.stream()
                .filter(segment -> (named.isEmpty() || named.contains(segment.id()))
                        && (slots.isEmpty() || slots.intersects(SlotRange.bits(segment.slots()))))
                .toList();
    }

    private CompletableFuture<Void> walk(String segment) {
        seen.clear();
        CompletableFuture<Void> walked = new CompletableFuture<>();
        step(segment, tally.cursor(segment), TRIES, walked);
        return walked;
    }

    private void step(String segment, @Nullable String cursor, int tries, CompletableFuture<Void> walked) {
        if (cursor == null) {
            walked.complete(null);
            return;
        }
        loop.when(
                loop.on(pace.gate())
                        .thenCompose(open ->
                                pace.isAborted() ? completedFuture(Optional.<String>empty()) : page(segment, cursor)),
                next -> {
                    stalled = null;
                    step(segment, next.orElse(null), TRIES, walked);
                },
                failure -> {
                    if (tries > 1 && failure instanceof Unavailable) {
                        stalled = segment + " does not answer, and is being tried again.";
                        loop.schedule(RETRY_AFTER, () -> step(segment, cursor, tries - 1, walked));
                    } else {
                        tally.failed(segment, failure);
                        walked.complete(null);
                    }
                });
    }

    /** Checks one page, and answers with the next cursor once the pace allows. */
    private CompletableFuture<Optional<String>> page(String segment, String cursor) {
        int keysPerSecond = pace.intensity().keysPerSecond();
        long began = loop.clock().nanos();
        return loop.on(repairs.keyspace().walk(segment, cursor, Math.min(MAX_PAGE, keysPerSecond / PAGES_PER_SECOND)))
                .thenCompose(stretch -> {
                    Duration left = ofSeconds(stretch.keysWalked())
                            .dividedBy(keysPerSecond)
                            .minusNanos(loop.clock().nanos() - began);
                    CompletableFuture<Void> paced = loop.after(left.isNegative() ? Duration.ZERO : left);
                    String next = stretch.page().next();
                    Map<UserId, Set<DeviceId>> users = unseen(stretch.page().items());
                    CompletableFuture<Roll> called = registry.roll();
                    return called.thenAcceptBothAsync(
                                    called.thenCompose(roll -> examine(users, roll)),
                                    (roll, accounts) -> {
                                        tally.walked(segment, stretch.keysWalked());
                                        pages.add(pages.getLast()
                                                .runAfterBoth(
                                                        lookAgain(segment, firstLook(segment, accounts, roll)), () -> {
                                                            if (!pace.isAborted()) {
                                                                tally.reached(segment, next);
                                                            }
                                                        }));
                                    },
                                    loop)
                            .thenComposeAsync(
                                    looked -> pages.size() > MAX_PAGES_AWAITING_SECOND_LOOK
                                            ? pages.remove()
                                            : Futures.done(),
                                    loop)
                            .thenCombine(paced, (room, waited) -> Optional.ofNullable(next));
                });
    }

    private Map<UserId, Set<DeviceId>> unseen(List<Keyspace.Trace> traces) {
        Map<UserId, Set<DeviceId>> users = new LinkedHashMap<>();
        for (Keyspace.Trace trace : traces) {
            if (!seen.contains(hash(trace.user(), trace.device()))
                    && (slots.isEmpty() || slots.get(repairs.keyspace().slotOf(trace.user())))) {
                Stream.ofNullable(trace.device())
                        .forEach(users.computeIfAbsent(trace.user(), user -> new TreeSet<>())::add);
            }
        }
        return users;
    }

    private CompletableFuture<List<Examination>> examine(Map<UserId, Set<DeviceId>> users, Roll roll) {
        return Futures.each(users.entrySet(), user -> repairs.examine(user.getKey(), user.getValue(), roll));
    }

    /** Answers with the accounts that look faulty. */
    private Map<Inspection, Set<Finding>> firstLook(String segment, List<Examination> accounts, Roll roll) {
        Map<Inspection, Set<Finding>> suspects = new LinkedHashMap<>();
        for (Examination examined : accounts) {
            tally.passedOver(examined.foreign().stream()
                    .filter(key -> seen.add(Hashes.of("\n" + key.name())))
                    .count());
            Inspection account = examined.account();
            if (account == null) {
                continue;
            }
            account.devices().forEach(device -> seen.add(hash(account.user(), device.id())));
            if (seen.add(hash(account.user(), null))) {
                tally.checked(segment, account.recomputed());
            }
            Set<Finding> findings = Findings.in(account, roll);
            if (!findings.isEmpty()) {
                suspects.put(account, findings);
            }
        }
        return suspects;
    }

    private CompletableFuture<Void> lookAgain(String segment, Map<Inspection, Set<Finding>> suspects) {
        return suspects.isEmpty()
                ? Futures.done()
                : loop.after(SECOND_LOOK_AFTER)
                        .thenCompose(waited -> loop.on(pace.gate()))
                        .thenCompose(open -> whenSure())
                        .thenCompose(sure -> registry.roll())
                        .thenCompose(later -> Futures.each(
                                suspects.entrySet(),
                                suspect -> secondLook(suspect.getKey(), suspect.getValue(), later)))
                        .handleAsync(
                                (looked, failure) -> {
                                    if (failure != null) {
                                        tally.failed(segment, failure);
                                    }
                                    return null;
                                },
                                loop);
    }

    private CompletableFuture<Void> whenSure() {
        return certainty.confirm().thenCompose(sure -> {
            stalled = sure ? null : "The live store has just failed or lost data, and the nodes are restoring it.";
            return sure ? Futures.done() : certainty.whenSure().thenRun(() -> stalled = null);
        });
    }

    private CompletableFuture<Void> secondLook(Inspection first, Set<Finding> suspected, Roll roll) {
        Set<DeviceId> devices =
                first.devices().stream().map(Inspection.Device::id).collect(Collectors.toCollection(TreeSet::new));
        return repairs.leases().inspect(first.user(), devices).thenCompose(second -> {
            Set<Finding> findings = Findings.in(second, roll);
            if (pace.isAborted()
                    || Collections.disjoint(findings, suspected)
                    || !Objects.equals(first.account(), second.account())) {
                return Futures.done();
            }
            findings.retainAll(suspected);
            tally.found(second.user(), findings);
            boolean repairable = repairs.settler().canSave() || !findings.equals(Set.of(Finding.UNSAVED));
            return from.applied() && repairable
                    ? repairs.repair(second, roll).thenRun(() -> tally.repaired(second.user()))
                    : Futures.done();
        });
    }

    private static long hash(UserId user, @Nullable DeviceId device) {
        return Hashes.of(device == null ? user.value() : user + "\t" + device);
    }
}
