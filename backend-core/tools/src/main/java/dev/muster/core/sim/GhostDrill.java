package dev.muster.core.sim;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.drills.DrillRun;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.VisiblePresence;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves what a node leaves if it dies and its roster is lost too: leases that nobody renews, releases or reaps. Once
 * they have run out, the accounts are ghosts, and a friend who was watching them is never told. It ends when they have
 * been repaired.
 */
@LoopConfined
final class GhostDrill implements RunningDrill {
    static final List<UserId> GHOSTS = IntStream.rangeClosed(1, 120)
            .mapToObj(number -> new UserId("ghost-" + number))
            .toList();

    private static final UserId FRIEND = new UserId("ghost-watcher");
    private static final Duration LEASE = ofSeconds(4);

    /** The leases last this long at most while the friend connects, which on a busy machine may take several tries. */
    private static final Duration UNTIL_WATCHED = ofSeconds(45);

    private static final Duration COUNT_EVERY = ofSeconds(1);
    private static final Duration GIVES_UP_AFTER = ofMinutes(30);

    private final LeaseStore leases;
    private final Loop loop;
    private final Duration lastPushes;
    private final ScriptedClient friend;
    private final Set<UserId> shownOnline = new HashSet<>();
    private boolean counting;
    private boolean shortened;
    private long ghosts;
    private long mostGhosts;
    private long leased = GHOSTS.size();
    private @Nullable Duration repairedAt;

    private GhostDrill(LeaseStore leases, ScriptedClient.Network network, Duration lastPushes) {
        this.leases = leases;
        this.lastPushes = lastPushes;
        loop = network.loop();
        friend = new ScriptedClient(network, FRIEND, Map.of("type", "watch", "users", GHOSTS), this::onFrame);
    }

    static CompletableFuture<RunningDrill> start(
            LeaseStore leases, Directory directory, ScriptedClient.Network network, Duration lastPushes) {
        GhostDrill drill = new GhostDrill(leases, network, lastPushes);
        return directory
                .befriend(GHOSTS.stream()
                        .map(ghost -> new Friendship(FRIEND, ghost))
                        .toList())
                .thenComposeAsync(befriended -> drill.takeLeases(UNTIL_WATCHED), network.loop())
                .thenApplyAsync(
                        taken -> {
                            drill.friend.connect();
                            return drill;
                        },
                        network.loop());
    }

    @Override
    public String sentence() {
        return GHOSTS.size()
                + " users hold leases from a node that left no trace. When those run out, they are ghosts.";
    }

    @Override
    public DrillRun advance(Instant began, Duration elapsed) {
        if (!shortened && shownOnline.size() == GHOSTS.size()) {
            shortened = true;
            // If this fails, they run out later by themselves.
            Futures.detach(takeLeases(LEASE));
        }
        count();
        String onPhone = "a friend's phone shows " + shownOnline.size() + " of them online";
        if (leased > 0) {
            return new DrillRun(
                    began,
                    DrillRun.Phase.RUNNING,
                    RunningDrill.progress(elapsed, LEASE) / 2,
                    "Their leases are running out",
                    "");
        } else if (ghosts > 0 && elapsed.compareTo(GIVES_UP_AFTER) < 0) {
            return new DrillRun(
                    began,
                    DrillRun.Phase.AWAITING_REPAIR,
                    0.5,
                    "Run a sweep to repair them",
                    RunningDrill.counted(ghosts, "ghost") + " stored as online with no lease; " + onPhone);
        }
        repairedAt = repairedAt == null ? elapsed : repairedAt;
        String figures =
                RunningDrill.counted(mostGhosts - ghosts, "ghost") + " repaired, " + ghosts + " left; " + onPhone;
        if (!shownOnline.isEmpty() && elapsed.compareTo(repairedAt.plus(lastPushes.multipliedBy(2))) < 0) {
            return new DrillRun(began, DrillRun.Phase.RUNNING, 0.9, "Waiting for the last pushes", figures);
        }
        friend.close();
        return new DrillRun(began, DrillRun.Phase.DONE, 1, "", figures);
    }

    private CompletableFuture<List<LeaseStore.TakeResult>> takeLeases(Duration time) {
        Instant now = loop.clock().now();
        Route route = new Route(new NodeId("lost-node", 1), Clock.micros(now));
        return Futures.each(
                GHOSTS,
                user -> leases.take(
                        new LeaseStore.Claim(user, new DeviceId("phone"), route),
                        State.ONLINE,
                        time,
                        now,
                        Cause.CONNECTED,
                        1));
    }

    /** Reads the accounts, which changes nothing. If the store cannot be read, the last count stands until it can. */
    private void count() {
        if (counting) {
            return;
        }
        counting = true;
        Runnable later = () -> loop.schedule(COUNT_EVERY, () -> counting = false);
        loop.when(
                Futures.each(GHOSTS, leases::read),
                accounts -> {
                    leased = accounts.stream()
                            .filter(read -> read.leased() != State.OFFLINE)
                            .count();
                    ghosts = accounts.stream()
                            .filter(read -> read.leased() == State.OFFLINE
                                    && read.account() != null
                                    && read.account().state() != State.OFFLINE)
                            .count();
                    mostGhosts = Math.max(mostGhosts, ghosts);
                    later.run();
                },
                failure -> later.run());
    }

    private void onFrame(ScriptedClient.Frame frame) {
        for (VisiblePresence seen : frame.users() == null ? List.<VisiblePresence>of() : frame.users()) {
            if (seen.state() == VisiblePresence.ShownState.ONLINE) {
                shownOnline.add(seen.user());
            } else {
                shownOnline.remove(seen.user());
            }
        }
    }
}
