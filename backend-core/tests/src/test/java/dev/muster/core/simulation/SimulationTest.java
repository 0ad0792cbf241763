package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.testing.Logs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dseeds=FIRST-LAST} runs a different range of seeds. {@code -Dseeds=N} replays one seed and prints its trace.
 */
class SimulationTest {
    private static final String USUAL_SEEDS = "1-60";
    private static final int MAX_REPORTED = 200;

    @AutoClose
    private final Logs errors = new Logs("error");

    private final Tally tally = new Tally();

    @Test
    void everyPromiseHoldsUnderEverySeed() {
        long[] range = Pattern.compile("-")
                .splitAsStream(System.getProperty("seeds", USUAL_SEEDS))
                .mapToLong(Long::parseLong)
                .toArray();
        List<String> failures = LongStream.rangeClosed(range[0], range[range.length - 1])
                .boxed()
                .flatMap(seed -> failure(seed, range.length == 1).stream())
                .limit(MAX_REPORTED)
                .toList();

        System.out.println(tally);
        assertThat(String.join("\n", failures))
                .as("Replay one with scripts/test-seeds SEED")
                .isEmpty();
    }

    @Test
    void sameSeedGivesTheSameRun() {
        assertThat(story(7)).hasSizeGreaterThan(100).isEqualTo(story(7)).isNotEqualTo(story(8));
    }

    @Test
    void releaseThatIgnoresWhoseLeaseItIsGetsCaught() {
        assertCaught(
                "Nobody with a live connection is offline", with(LeaseStore.class, "release", (leases, arguments) -> {
                    LeaseStore.Claim late = (LeaseStore.Claim) arguments[0];
                    Route current = Futures.join(leases.inspect(late.user(), Set.of()))
                            .device(late.device())
                            .map(AccountSnapshot.Device::route)
                            .orElse(late.route());
                    return leases.release(
                            new LeaseStore.Claim(late.user(), late.device(), current),
                            (Instant) arguments[1],
                            (Cause) arguments[2],
                            (Boolean) arguments[3]);
                }));
    }

    @Test
    void reaperThatNeverStartsGetsCaught() {
        assertCaught(
                "Nobody is online past the bound",
                with(
                        Registry.class,
                        "claim",
                        (registry, arguments) -> arguments[0].toString().startsWith("reap:")
                                ? completedFuture(false)
                                : registry.claim(
                                        (String) arguments[0], (NodeId) arguments[1], (Duration) arguments[2])));
    }

    @Test
    void queueThatDropsPingsBeforeTheyAreSavedGetsCaught() {
        assertCaught(
                "No acknowledged ping is lost",
                with(
                        RiderLane.class,
                        "unsaved",
                        (lane, arguments) -> lane.unsaved((Integer) arguments[0])
                                .thenCompose(entries -> lane.markSaved(entries).thenApply(early -> entries))));
    }

    @Test
    void rereadThatNeverComesGetsCaught() {
        LongFunction<Scenario> withoutReread = seed -> new Scenario(seed, Map.of("presence.reread", "365d"));
        // Few seeds lose the very last message, so the search starts at ones that are known to.
        assertCaught("Every watcher ends with the truth", 219, withoutReread);
        assertCaught("Every member ends with the last message", 120, withoutReread);
    }

    private Optional<String> failure(long seed, boolean print) {
        Scenario scenario = new Scenario(seed, Map.of());
        List<String> violations = new ArrayList<>(scenario.run());
        violations.addAll(errors.take());
        tally.add(scenario.tally);
        if (print) {
            Stream.concat(scenario.log.all.stream(), Stream.concat(scenario.story().stream(), violations.stream()))
                    .forEach(System.out::println);
        }
        return violations.stream()
                .findFirst()
                .map(first -> "Seed " + seed + " "
                        + scenario.log.all.stream()
                                .map(Occurrence::fault)
                                .distinct()
                                .toList() + ": " + first);
    }

    private static List<String> story(long seed) {
        Scenario scenario = new Scenario(seed, Map.of());
        scenario.run();
        return scenario.story();
    }

    /** Returns scenarios in which one method of a store interface is replaced by a faulty one. */
    private static <T> LongFunction<Scenario> with(
            Class<T> broken, String name, BiFunction<T, Object[], CompletableFuture<?>> instead) {
        return seed -> {
            Scenario scenario = new Scenario(seed, Map.of());
            scenario.world.interceptor = new World.Interceptor() {
                @Override
                public <P> P apply(Class<P> type, P port) {
                    return SimulatedLiveStore.proxy(
                            type,
                            (method, arguments) ->
                                    type == broken && method.getName().equals(name)
                                            ? instead.apply(broken.cast(port), arguments)
                                            : SimulatedLiveStore.invoke(method, port, arguments));
                }
            };
            return scenario;
        };
    }

    private static void assertCaught(String promise, LongFunction<Scenario> scenario) {
        assertCaught(promise, 1, scenario);
    }

    private static void assertCaught(String promise, long firstSeed, LongFunction<Scenario> scenario) {
        assertThat(LongStream.range(firstSeed, firstSeed + 300)
                        .filter(seed -> scenario.apply(seed).run().stream()
                                .anyMatch(violation -> violation.startsWith(promise)))
                        .findFirst())
                .as("a seed that breaks: " + promise)
                .isPresent();
    }
}
