package dev.muster.core.repair.sweep;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.StoreTrust;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.repair.AccountCheck;
import dev.muster.core.repair.AccountRepairer;
import dev.muster.core.repair.Finding;
import dev.muster.core.repair.FindingRules;
import dev.muster.core.repair.Keyspace;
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
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One walk over the live store, segment by segment and at a set rate. A healthy account can look faulty for a moment
 * between two writes of its node. So a fault counts only if a second look, a little later, finds it unchanged.
 */
public final class Sweep implements SweepRun {
    private static final Duration SECOND_LOOK_AFTER = ofSeconds(1);
    private static final RetryPolicy RETRY = RetryPolicy.every(ofSeconds(1)).atMost(3);
    private static final int MAX_PAGE = 5_000;
    private static final int PAGES_PER_SECOND = 10;
    private static final int MAX_PAGES_AWAITING_SECOND_LOOK = 32;

    private final SweepReport from;
    private final BitSet slots;
    private final AccountRepairer repairer;
    private final Registry registry;
    private final StoreTrust trust;
    private final Loop loop;
    private final SweepCounters counters;
    private final SweepThrottle throttle;

    private final CompletableFuture<SweepReport> finished = new CompletableFuture<>();
    /** One future for each page in progress. Each completes when its page and all earlier ones have been dealt with. */
    private final Deque<CompletableFuture<Void>> pages = new ArrayDeque<>(List.of(Futures.done()));
    /** Hashes of the users, devices and foreign keys seen in this segment: a walk meets each user at several keys. */
    private final LongSet seen = new LongOpenHashSet();

    private volatile Supplier<CompletableFuture<Void>> lull = Futures::done;
    private volatile @Nullable String stalled;

    /** Once started, it continues from {@code from}, which is either a planned sweep or an interrupted one. */
    public Sweep(SweepReport from, AccountRepairer repairer, Registry registry, StoreTrust trust, Loop loop) {
        this.from = from;
        this.repairer = repairer;
        this.registry = registry;
        this.trust = trust;
        this.loop = loop;
        slots = SlotRange.bits(from.plan().slots());
        counters = new SweepCounters(from);
        throttle = new SweepThrottle(from);
    }

    /** Makes it wait for this, on the loop, before each page, so that a node's clients come first. */
    Sweep givingWayTo(Supplier<CompletableFuture<Void>> otherWork) {
        lull = otherWork;
        return this;
    }

    /** Starts when {@code first} succeeds. If that fails, the sweep ends as incomplete. */
    public Sweep startAfter(CompletableFuture<?> first) {
        loop.when(first.thenComposeAsync(ready -> walkSegments(), loop), done -> end(), failure -> {
            counters.failed("", failure);
            end();
        });
        return this;
    }

    private CompletableFuture<Void> walkSegments() {
        return loop.on(repairer.keyspace().segments())
                .thenCompose(all -> {
                    List<Keyspace.Segment> chosen = choose(all);
                    counters.plan(chosen);
                    return Futures.inBatches(chosen, 1, segment -> walk(segment.id()));
                })
                .thenCompose(walked -> pages.getLast());
    }

    @Override
    public SweepReport report() {
        String held = throttle.whyHeld();
        return finished.isDone()
                ? finished.join()
                : counters.report(plan(), throttle.phase(), held == null ? stalled : held, null);
    }

    @Override
    public CompletableFuture<SweepReport> finished() {
        return finished;
    }

    @Override
    public void change(SweepChange change) {
        throttle.change(change);
    }

    SweepThrottle throttle() {
        return throttle;
    }

    private void end() {
        finished.complete(counters.report(
                plan(),
                throttle.isAborted() ? SweepReport.Phase.ABORTED : SweepReport.Phase.DONE,
                null,
                loop.clock().now()));
    }

    private SweepPlan plan() {
        return from.plan().at(throttle.intensity());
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
        step(segment, counters.cursor(segment), 1, walked);
        return walked;
    }

    private void step(String segment, @Nullable String cursor, int attempt, CompletableFuture<Void> walked) {
        if (cursor == null) {
            walked.complete(null);
            return;
        }
        loop.when(
                loop.on(throttle.gate())
                        .thenCompose(open -> lull.get())
                        .thenCompose(quiet -> throttle.isAborted()
                                ? completedFuture(Optional.<String>empty())
                                : page(segment, cursor)),
                next -> {
                    stalled = null;
                    step(segment, next.orElse(null), 1, walked);
                },
                failure -> {
                    if (RETRY.allowsRetry(attempt) && failure instanceof Unavailable) {
                        stalled = segment + " does not answer, and is being tried again.";
                        loop.schedule(RETRY.waitAfter(attempt), () -> step(segment, cursor, attempt + 1, walked));
                    } else {
                        counters.failed(segment, failure);
                        walked.complete(null);
                    }
                });
    }

    /** Checks one page, and returns the next cursor once the pace allows. */
    private CompletableFuture<Optional<String>> page(String segment, String cursor) {
        int keysPerSecond = throttle.intensity().keysPerSecond();
        long began = loop.clock().nanos();
        return loop.on(repairer.keyspace().walk(segment, cursor, Math.min(MAX_PAGE, keysPerSecond / PAGES_PER_SECOND)))
                .thenCompose(walked -> {
                    Duration left = ofSeconds(walked.keysWalked())
                            .dividedBy(keysPerSecond)
                            .minusNanos(loop.clock().nanos() - began);
                    CompletableFuture<Void> paced = loop.after(left.isNegative() ? Duration.ZERO : left);
                    String next = walked.page().next();
                    Map<UserId, Set<DeviceId>> users = unseen(walked.page().items());
                    CompletableFuture<MemberList> latest = registry.memberList();
                    return latest.thenAcceptBothAsync(
                                    latest.thenCompose(memberList -> examine(users, memberList)),
                                    (memberList, accounts) -> {
                                        counters.walked(segment, walked.keysWalked());
                                        pages.add(pages.getLast()
                                                .runAfterBoth(
                                                        lookAgain(segment, firstLook(segment, accounts, memberList)),
                                                        () -> {
                                                            if (!throttle.isAborted()) {
                                                                counters.reached(segment, next);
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

    private Map<UserId, Set<DeviceId>> unseen(List<Keyspace.UserKey> keys) {
        Map<UserId, Set<DeviceId>> users = new LinkedHashMap<>();
        for (Keyspace.UserKey key : keys) {
            if (!seen.contains(hash(key.user(), key.device()))
                    && (slots.isEmpty() || slots.get(repairer.keyspace().slotOf(key.user())))) {
                Stream.ofNullable(key.device())
                        .forEach(users.computeIfAbsent(key.user(), user -> new TreeSet<>())::add);
            }
        }
        return users;
    }

    private CompletableFuture<List<AccountCheck>> examine(Map<UserId, Set<DeviceId>> users, MemberList memberList) {
        return Futures.each(users.entrySet(), user -> repairer.examine(user.getKey(), user.getValue(), memberList));
    }

    /** Returns the accounts that look faulty. */
    private Map<AccountSnapshot, Set<Finding>> firstLook(
            String segment, List<AccountCheck> accounts, MemberList memberList) {
        Map<AccountSnapshot, Set<Finding>> suspects = new LinkedHashMap<>();
        for (AccountCheck examined : accounts) {
            counters.passedOver(examined.foreign().stream()
                    .filter(key -> seen.add(Hashes.of("\n" + key.name())))
                    .count());
            AccountSnapshot account = examined.account();
            if (account == null) {
                continue;
            }
            account.devices().forEach(device -> seen.add(hash(account.user(), device.id())));
            if (seen.add(hash(account.user(), null))) {
                counters.checked(segment, account.recomputed());
            }
            Set<Finding> findings = FindingRules.in(account, memberList);
            if (!findings.isEmpty()) {
                suspects.put(account, findings);
            }
        }
        return suspects;
    }

    private CompletableFuture<Void> lookAgain(String segment, Map<AccountSnapshot, Set<Finding>> suspects) {
        return suspects.isEmpty()
                ? Futures.done()
                : loop.after(SECOND_LOOK_AFTER)
                        .thenCompose(waited -> loop.on(throttle.gate()))
                        .thenCompose(open -> whenTrusted(suspects.keySet().stream()
                                .map(AccountSnapshot::user)
                                .toList()))
                        .thenCompose(sure -> registry.memberList())
                        .thenCompose(later -> Futures.each(
                                suspects.entrySet(),
                                suspect -> secondLook(suspect.getKey(), suspect.getValue(), later)))
                        .handleAsync(
                                (looked, failure) -> {
                                    if (failure != null) {
                                        counters.failed(segment, failure);
                                    }
                                    return null;
                                },
                                loop);
    }

    private CompletableFuture<Void> whenTrusted(List<UserId> users) {
        CompletableFuture<Void> trusted =
                Futures.each(users, trust::whenTrusted).thenCompose(shards -> trust.whenRegistryTrusted());
        return loop.doneOrAfter(trusted, SECOND_LOOK_AFTER).thenCompose(waited -> {
            stalled = trusted.isDone()
                    ? null
                    : "The live store has just failed or lost data, and the nodes are restoring it.";
            return trusted.thenRun(() -> stalled = null);
        });
    }

    private CompletableFuture<Void> secondLook(AccountSnapshot first, Set<Finding> suspected, MemberList memberList) {
        Set<DeviceId> devices =
                first.devices().stream().map(AccountSnapshot.Device::id).collect(Collectors.toCollection(TreeSet::new));
        return repairer.leases().inspect(first.user(), devices).thenCompose(second -> {
            Set<Finding> findings = FindingRules.in(second, memberList);
            if (throttle.isAborted()
                    || Collections.disjoint(findings, suspected)
                    || !Objects.equals(first.account(), second.account())) {
                return Futures.done();
            }
            findings.retainAll(suspected);
            counters.found(second.user(), findings);
            boolean repairable = repairer.settleHandler().canSave() || !findings.equals(Set.of(Finding.UNSAVED));
            return from.applied() && repairable
                    ? repairer.repair(second, memberList).thenRun(() -> counters.repaired(second.user()))
                    : Futures.done();
        });
    }

    private static long hash(UserId user, @Nullable DeviceId device) {
        return Hashes.of(device == null ? user.value() : user + "\t" + device);
    }
}
