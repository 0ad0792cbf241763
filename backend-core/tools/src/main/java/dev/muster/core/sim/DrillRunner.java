package dev.muster.core.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.drills.Drill;
import dev.muster.core.drills.DrillRun;
import dev.muster.core.drills.Drills;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.drills.Simulation;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.node.Settings;
import dev.muster.core.people.Directory;
import dev.muster.core.store.LiveStore;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts the drills of the demo or the lab, follows each to its end on the crowd's loop, and keeps its last run. */
final class DrillRunner implements Drills {
    private static final Duration LOOK_EVERY = ofMillis(250);

    /** How long after the debounce a push may still be on its way. */
    private static final Duration PUSH_DELAY = ofSeconds(2);

    private static final Duration USUAL_STORM = ofSeconds(8);

    /** The deployment that the drills act on. {@code simulation} is null unless it is the demo. */
    record Target(
            Faults faults,
            LiveStore live,
            Directory directory,
            Settings settings,
            @Nullable Simulation simulation) {}

    private final Target target;
    private final Residents residents;
    private final Crowd crowd;
    private final List<ManualPhone> phones;
    private final Loop loop;
    private final Duration lastPushes;
    private final Map<Drill, DrillRun> runs = new ConcurrentHashMap<>();
    private final Set<Drill> running = EnumSet.noneOf(Drill.class);
    private @Nullable MatchDay match;

    DrillRunner(Target target, Residents residents, Crowd crowd, List<ManualPhone> phones) {
        this.target = target;
        this.residents = residents;
        this.crowd = crowd;
        this.phones = phones;
        loop = crowd.network().loop();
        lastPushes = target.settings().presence().debounce().plus(PUSH_DELAY);
    }

    @Override
    public CompletableFuture<String> start(Drill drill) {
        return loop.call(() -> {
            if (!running.add(drill)) {
                throw new Refusal(
                        Refusal.Code.CONFLICT,
                        drill == Drill.GHOSTS
                                ? "The last drill's ghosts are still there. Run a sweep to repair them."
                                : "This drill is still going on. It ends by itself.");
            }
            Observation seen = crowd.counters().observe(lastPushes);
            Runnable end = () -> {
                crowd.counters().stopObserving(seen);
                running.remove(drill);
            };
            return loop.on(Futures.attempt(() -> begin(drill, seen)))
                    .whenComplete((begun, failure) -> {
                        if (failure == null) {
                            match = begun instanceof MatchDay started ? started : match;
                            follow(
                                    drill,
                                    begun,
                                    loop.clock().now(),
                                    loop.clock().nanos(),
                                    end);
                        } else {
                            end.run();
                        }
                    })
                    .thenApply(RunningDrill::sentence);
        });
    }

    @Override
    public void endMatch() {
        loop.execute(() -> {
            if (match != null) {
                match.sendHome();
            }
        });
    }

    @Override
    public Optional<DrillRun> latest(Drill drill) {
        return Optional.ofNullable(runs.get(drill));
    }

    @Override
    public Optional<Simulation> simulation() {
        return Optional.ofNullable(target.simulation());
    }

    @Override
    public List<ManualPhone> phones() {
        return phones;
    }

    private CompletableFuture<RunningDrill> begin(Drill drill, Observation seen) {
        Faults faults = target.faults();
        return switch (drill) {
            case KILL_NODE -> observed(faults.killNode(), FaultRunner.DOWN_FOR, seen, Observation::figures);
            case FAIL_SHARD -> observed(faults.failShard(), FaultRunner.DOWN_FOR, seen, Observation::figures);
            case LOSE_LIVE_STORE -> observed(faults.loseLiveStore(), FaultRunner.DOWN_FOR, seen, Observation::figures);
            case RECONNECT_STORM -> observed(crowd.faults().reconnectAll(), USUAL_STORM, seen, Observation::figures);
            case STALL_NODE -> observed(faults.stallNode(), FaultRunner.LASTS, seen, Observation::figures);
            case SLOW_SHARD -> observed(faults.slowShard(), FaultRunner.LASTS, seen, Observation::figures);
            case FLOOD -> observed(crowd.faults().flood(), FaultRunner.LASTS, seen, Observation::figuresOfFlood);
            case BAD_RELEASE ->
                observed(crowd.faults().badRelease(), FaultRunner.LASTS, seen, Observation::figuresOfCrashes);
            case GHOSTS -> GhostDrill.start(target.live().leases(), target.directory(), crowd.network(), lastPushes);
            case MATCH_DAY ->
                MatchDay.start(
                        residents,
                        target.directory(),
                        crowd.network(),
                        target.live().policies(),
                        target.settings().shared());
        };
    }

    private CompletableFuture<RunningDrill> observed(
            CompletableFuture<Faults.Fault> caused,
            Duration length,
            Observation seen,
            Function<Observation, String> figures) {
        return caused.thenApply(fault -> new FaultDrill(fault, length, lastPushes, seen, figures));
    }

    private void follow(Drill drill, RunningDrill begun, Instant began, long beganNanos, Runnable end) {
        DrillRun run;
        try {
            run = begun.advance(began, Duration.ofNanos(loop.clock().nanos() - beganNanos));
        } catch (RuntimeException e) {
            run = new DrillRun(
                    began,
                    DrillRun.Phase.FAILED,
                    1,
                    Futures.message(e),
                    latest(drill).map(DrillRun::figures).orElse(""));
        }
        if (run.isOver()) {
            end.run();
        } else {
            loop.schedule(LOOK_EVERY, () -> follow(drill, begun, began, beganNanos, end));
        }
        runs.put(drill, run);
    }
}
