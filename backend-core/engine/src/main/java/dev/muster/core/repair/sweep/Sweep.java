package dev.muster.core.repair.sweep;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.StoreTrust;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.repair.AccountRepairer;
import dev.muster.core.repair.Keyspace;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One walk over the live store at a set rate. Each segment has a {@link SegmentWalk}, and all the primaries are walked at once.
 */
public final class Sweep implements SweepRun {
    /** Over all the segments, so that a sweep of hundreds keeps its own process's queues short. */
    private static final int KEYS_AT_ONCE = 6_000;

    private static final int SMALLEST_PAGE = 100;
    private static final long MEMBERS_FRESH_NANOS = ofSeconds(1).toNanos();

    private final SweepReport from;
    private final BitSet slots;
    private final AccountRepairer repairer;
    private final Registry registry;
    private final StoreTrust trust;
    private final Loop loop;
    private final SweepCounters counters;
    private final SweepThrottle throttle;

    private final CompletableFuture<SweepReport> finished = new CompletableFuture<>();

    private volatile Supplier<CompletableFuture<Void>> lull = Futures::done;
    private volatile List<SegmentWalk> walks = List.of();
    private @Nullable CompletableFuture<MemberList> members;
    private long membersNanos;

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
                    int atOnce = repairer.keyspace().hasServers() ? Math.max(1, chosen.size()) : 1;
                    SegmentWalk.Shared shared = new SegmentWalk.Shared(
                            from.applied(),
                            slots,
                            Math.max(SMALLEST_PAGE, KEYS_AT_ONCE / atOnce),
                            repairer,
                            registry,
                            this::recentMembers,
                            trust,
                            lull,
                            counters,
                            throttle,
                            loop);
                    List<SegmentWalk> each = chosen.stream()
                            .map(segment -> new SegmentWalk(segment.id(), shared))
                            .toList();
                    walks = each;
                    return Futures.inBatches(each, atOnce, SegmentWalk::walk)
                            .thenCompose(walked -> Futures.each(each, SegmentWalk::dealtWith));
                })
                .thenRun(() -> {});
    }

    /** A first look only picks suspects, so the pages of a second share one list. */
    private CompletableFuture<MemberList> recentMembers() {
        if (members == null
                || members.isCompletedExceptionally()
                || loop.clock().nanos() - membersNanos > MEMBERS_FRESH_NANOS) {
            membersNanos = loop.clock().nanos();
            members = registry.memberList();
        }
        return members;
    }

    @Override
    public SweepReport report() {
        String held = throttle.whyHeld();
        String stalled = walks.stream()
                .flatMap(walk -> Stream.ofNullable(walk.stalled()))
                .findFirst()
                .orElse(null);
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
}
