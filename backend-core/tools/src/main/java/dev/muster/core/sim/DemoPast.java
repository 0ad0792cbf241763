package dev.muster.core.sim;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Settings;
import dev.muster.core.sim.week.PastMatch;
import dev.muster.core.sim.week.PastStores;
import dev.muster.core.sim.week.Routine;
import dev.muster.core.sim.week.SimulatedWeek;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Simulates the week before the demo's start, on a thread of its own. Closing it stops that. */
final class DemoPast implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DemoPast.class);

    /** It rests for as long as it works, so it takes at most half a core. */
    private static final double REST_PER_WORK = 1;

    private static final double FANS_PER_USER = 0.6;

    private final ExecutorService thread = Executors.newSingleThreadExecutor(DaemonThreads.named("week"));
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final CompletableFuture<Void> stored;

    /** It begins once {@code mayBegin} has completed. */
    DemoPast(Residents residents, PastStores stores, Settings settings, Instant end, CompletableFuture<?> mayBegin) {
        stored = mayBegin.thenCompose(ready -> residents.placed())
                .thenRunAsync(
                        () -> {
                            // The log leaves out the routine lines of nodes that ran only in the simulation.
                            MDC.put("past", "simulated");
                            week(residents, settings, end).run(stores, REST_PER_WORK, stopped);
                        },
                        thread);
        Futures.when(stored, done -> thread.shutdown(), failure -> {
            if (!stopped.isDone()) {
                LOG.warn("The demo's simulated week is incomplete: {}", Futures.message(failure));
            }
        });
    }

    CompletableFuture<Void> stored() {
        return stored;
    }

    @Override
    public void close() {
        stopped.complete(null);
        thread.shutdown();
        DaemonThreads.awaitEnd(thread);
    }

    private static SimulatedWeek week(Residents residents, Settings settings, Instant end) {
        List<Population.Person> people = residents.population().people();
        List<Routine> routines = people.stream()
                .map(person -> new Routine(
                        person.id(),
                        AppVersions.onPhoneOf(person.id()),
                        person.home().longitude(),
                        // Those whom a visitor is likeliest to look up.
                        person.id().value().matches("(manchester|paris)-\\d\\d?|.*-\\d"),
                        residents.isSharing(person.id()) ? residents.tripOf(person.id())::at : null))
                .toList();
        Map<UserId, Function<Instant, Position>> riders = new LinkedHashMap<>();
        residents.riderIds().forEach(rider -> riders.put(rider, residents.tripOf(rider)::at));
        Map<UserId, String> fans = new LinkedHashMap<>();
        IntStream.range(0, (int) (people.size() * FANS_PER_USER))
                .mapToObj(MatchDay::fan)
                .forEach(fan -> fans.put(fan, AppVersions.onPhoneOf(fan)));
        PastMatch match = new PastMatch(fans, Futures.join(residents.approaches()), Residents.OLD_TRAFFORD, end);
        return new SimulatedWeek(routines, riders, match, end, end.minus(SimulatedRiders.BACKLOG), settings);
    }
}
