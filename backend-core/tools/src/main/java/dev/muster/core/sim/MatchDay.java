package dev.muster.core.sim;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.muster.core.drills.DrillRun;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.PolicyStore;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Friendship;
import dev.muster.core.report.SharedSettings;
import dev.muster.core.sim.city.Polyline;
import dev.muster.core.sim.city.Supporter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * A match at Old Trafford, in time-lapse. A crowd that one machine can carry is too small to heat a cell, so its phones
 * report more often than they are advised to. It ends when the cell has its usual policy again.
 */
@LoopConfined
final class MatchDay implements RunningDrill {
    private static final int MAX_FANS = 1_600;
    private static final int FEWEST_FANS = 120;
    private static final int USERS_PER_FAN = 4;
    private static final Supporter.Timetable TIMES =
            new Supporter.Timetable(32, ofSeconds(70), ofSeconds(90), ofSeconds(115), 2_000);

    /** The whole crowd's rate of positions, as a multiple of {@code nearby.direct-above}. */
    private static final double ABOVE_THRESHOLD = 1.2;

    private static final double MAX_FIXES_PER_SECOND = 600;

    private static final Duration TICK = Duration.ofMillis(20);

    /** So that a busy machine slows the arrivals instead of refusing them. */
    private static final int MAX_ARRIVING = 40;

    private static final Duration AWAITED = ofSeconds(5);
    private static final Duration GIVES_UP_COOLING_AFTER = ofMinutes(3);

    private final Loop loop;
    private final PolicyStore policies;
    private final String cell;
    private final double fixesPerSecond;
    private final Duration cooling;
    private final List<Fan> fans = new ArrayList<>();
    private final Map<UserId, Fan> byId = new HashMap<>();
    private final Map<Fan, Duration> arriving = new HashMap<>();
    private final List<CellPolicy> steps = new ArrayList<>();
    private final long startNanos;
    private final Loop.Timer moves;
    private boolean sentHome;
    private long turns;
    private long positionsTaken;
    private long refused;
    private long blinks;

    private MatchDay(
            int size,
            List<Polyline> routes,
            ScriptedClient.Network network,
            PolicyStore policies,
            SharedSettings settings) {
        this.policies = policies;
        loop = network.loop();
        cell = settings.grid().cell(Residents.OLD_TRAFFORD);
        fixesPerSecond = Math.min(
                MAX_FIXES_PER_SECOND, ABOVE_THRESHOLD * settings.thresholds().directAbove());
        cooling = settings.interval().multipliedBy(2);
        for (Supporter supporter :
                Supporter.crowd(size, routes, Residents.OLD_TRAFFORD, TIMES, new SplittableRandom(1))) {
            UserId id = fan(fans.size());
            Fan fan = new Fan(network, id, supporter);
            fans.add(fan);
            byId.put(id, fan);
        }
        startNanos = loop.clock().nanos();
        moves = loop.every(TICK, this::moveThoseDue);
    }

    /** Returns the fans of a deployment that has this many other users. */
    static List<UserId> fans(int users) {
        return IntStream.range(0, Math.max(FEWEST_FANS, Math.min(MAX_FANS, users / USERS_PER_FAN)))
                .mapToObj(MatchDay::fan)
                .toList();
    }

    static CompletableFuture<RunningDrill> start(
            Residents residents,
            Directory directory,
            ScriptedClient.Network network,
            PolicyStore policies,
            SharedSettings settings) {
        int size = fans(residents.population().people().size()).size();
        List<Friendship> parties = IntStream.range(0, size)
                .boxed()
                .flatMap(one -> IntStream.range(one - one % Supporter.PARTY, one)
                        .mapToObj(other -> new Friendship(fan(one), fan(other))))
                .toList();
        return directory
                .befriend(parties)
                .thenCombineAsync(
                        residents.approaches(),
                        (befriended, routes) -> new MatchDay(size, routes, network, policies, settings),
                        network.loop());
    }

    @Override
    public String sentence() {
        return RunningDrill.counted(fans.size(), "fan")
                + " are walking to Old Trafford, in time-lapse. Each reports every "
                + RunningDrill.seconds(Duration.ofMillis(Math.round(1000 * fans.size() / fixesPerSecond))) + ".";
    }

    @Override
    public DrillRun advance(Instant began, Duration elapsed) {
        // A failed read leaves the steps as they are, and the next look follows at once.
        loop.when(policies.read(), read -> note(read.of(cell).policy()), failure -> {});
        boolean allHome = sentHome || elapsed.compareTo(TIMES.end()) > 0;
        if (allHome) {
            moves.cancel();
            fans.forEach(Fan::leave);
        }
        boolean cooled = steps.isEmpty() || steps.get(steps.size() - 1).equals(CellPolicy.USUAL);
        if (allHome && (cooled || elapsed.compareTo(TIMES.end().plus(GIVES_UP_COOLING_AFTER)) > 0)) {
            return new DrillRun(began, DrillRun.Phase.DONE, 1, "", figures());
        }
        String stage = allHome
                ? "The cell is cooling"
                : elapsed.compareTo(TIMES.whistle()) > 0
                        ? "The crowd is leaving"
                        : elapsed.compareTo(TIMES.seatedBy()) > 0 ? "The match is on" : "The crowd is arriving";
        return new DrillRun(
                began,
                DrillRun.Phase.RUNNING,
                RunningDrill.progress(elapsed, TIMES.end().plus(cooling)),
                stage,
                figures());
    }

    void sendHome() {
        sentHome = true;
    }

    static UserId fan(int index) {
        return new UserId("fan-" + (index + 1));
    }

    private void note(CellPolicy policy) {
        if (steps.isEmpty() || !steps.get(steps.size() - 1).equals(policy)) {
            steps.add(policy);
        }
    }

    private String figures() {
        return RunningDrill.counted(fans.stream().filter(fan -> fan.located).count(), "fan") + " sent "
                + RunningDrill.counted(positionsTaken, "position")
                + (refused > 0 ? "; " + RunningDrill.counted(refused, "request") + " refused" : "")
                + (steps.isEmpty()
                        ? ""
                        : steps.stream().map(CellPolicy::words).collect(joining(" → ", "; policy ", "")))
                + "; " + RunningDrill.counted(blinks, "friend") + " blinked out";
    }

    /** Gives the fans their turns in order. After a stall, the turns that were missed are dropped. */
    private void moveThoseDue() {
        Duration elapsed = Duration.ofNanos(loop.clock().nanos() - startNanos);
        arriving.entrySet()
                .removeIf(dialled -> dialled.getKey().client.isSettled()
                        || elapsed.minus(dialled.getValue()).compareTo(AWAITED) > 0);
        long due = (long) (elapsed.toMillis() * fixesPerSecond / 1000);
        for (turns = Math.max(turns, due - (long) Math.ceil(fixesPerSecond / 2)); turns < due; turns++) {
            fans.get((int) (turns % fans.size())).move(elapsed);
        }
    }

    private final class Fan {
        final Supporter supporter;
        final ScriptedClient client;
        boolean out;
        boolean located;

        Fan(ScriptedClient.Network network, UserId id, Supporter supporter) {
            this.supporter = supporter;
            client = new ScriptedClient(
                    network, id, Map.of("type", "sharing", "enabled", true, "precision", "exact"), this::onFrame);
        }

        void move(Duration elapsed) {
            Position position = supporter.at(elapsed);
            if (position == null) {
                leave();
                return;
            }
            boolean setsOut = !out && arriving.size() < MAX_ARRIVING;
            if (setsOut) {
                out = true;
                arriving.put(this, elapsed);
                client.connect();
            }
            if (setsOut || client.isSettled()) {
                client.send(
                        Map.of("type", "location", "latitude", position.latitude(), "longitude", position.longitude()));
            }
        }

        void leave() {
            out = false;
            client.close();
        }

        /** A party stays together, so a friend who leaves the list while still out has blinked. */
        private void onFrame(ScriptedClient.Frame frame) {
            located |= frame.nextMs() != null;
            positionsTaken += frame.nextMs() != null ? 1 : 0;
            refused += frame.type().equals("error") ? 1 : 0;
            if (frame.gone() != null) {
                blinks += frame.gone().stream()
                        .map(byId::get)
                        .filter(friend -> friend != null && friend.out)
                        .count();
            }
        }
    }
}
