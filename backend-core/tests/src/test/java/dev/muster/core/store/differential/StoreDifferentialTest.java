package dev.muster.core.store.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.store.redis.ScriptCoverage;
import dev.muster.core.testing.Prerequisites;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The simulation runs on the memory store, so its results hold for Redis only as far as the two stores agree.
 *
 * <p>{@code -Dstore.seeds=FIRST-LAST} plays a different range of seeds, and {@code -Dstore.seeds=N} plays one.
 */
class StoreDifferentialTest {
    private static final int USUAL_SEEDS = 40;
    private static final int OPERATIONS = 300;

    /** An operation, and a part of its answer. */
    private record Outcome(String operation, String answer) {}

    private static final List<Outcome> EXPECTED = Stream.of(
                    outcomes(
                            "take",
                            "Outranked",
                            "TooManyDevices",
                            "Fenced",
                            "flapped=true",
                            "flapped=false",
                            "replaced=one"),
                    outcomes("change", "empty", "changed=true", "changed=false"),
                    outcomes("renew", "true", "false"),
                    outcomes("shorten", "true", "false"),
                    outcomes("release", "account=null", "state=OFFLINE", "state=AWAY", "watchers={one"),
                    outcomes("settle", "changed=true", "changed=false", "unsaved=false", "unsaved=true"),
                    outcomes("markSaved", "MARKED", "UNCHANGED", "FENCED"),
                    outcomes("settle", "unsent=true", "unsent=false"),
                    outcomes("isFenced", "true", "false"),
                    outcomes("share", "refused: ERASED", "after=Fix", "after=null"),
                    outcomes("restoreRules", "empty", "Moved"),
                    outcomes("removeIfOffline", "empty", "Moved"),
                    outcomes("putFix", "NO_RULES", "NOT_SHARING", "OFFLINE", "OLDER", "before=null", "before=Position"),
                    outcomes("putPing", "STORED", "OVERTAKEN", "QUEUE_FULL"),
                    outcomes("search", "empty", "[]", "Ping"),
                    outcomes("beat", "wasListed=true", "wasListed=false", "drainRequested=true", "left=true"),
                    outcomes("forget", "true", "false"),
                    outcomes("claim", "true", "false"),
                    outcomes("offer", "taken", "kept"))
            .flatMap(outcomes -> outcomes)
            .toList();

    private record Disagreement(int step, String about, String memory, String redis) {}

    private final Set<Outcome> unseen = new LinkedHashSet<>(EXPECTED);

    @Test
    void memoryAndRedisGiveTheSameAnswers() throws IOException {
        Prerequisites.redis();
        String[] range = System.getProperty("store.seeds", "1-" + USUAL_SEEDS).split("-", 2);
        long first = Long.parseLong(range[0]);
        long last = Long.parseLong(range[range.length - 1]);
        // A server of its own, so that no other test has run a script on it.
        try (LocalRedis redis = LocalRedis.single();
                LiveStore store = RedisStore.connect(RedisOptions.at(redis.uri()));
                RedisClient client = RedisClient.create(redis.uri())) {
            RedisCommands<String, String> server = client.connect().sync();
            for (long seed = first; seed <= last; seed++) {
                check(seed, store, server);
            }
            if (last - first + 1 >= USUAL_SEEDS) {
                assertThat(unseen).as("Outcomes that no seed reached").isEmpty();
                assertThat(ScriptCoverage.of(server))
                        .as("Whether each Lua file ran")
                        .isNotEmpty()
                        .doesNotContainValue(false);
            }
        }
    }

    /** On a disagreement, leaves out ever shorter runs of steps that it does not need, and fails with the rest. */
    private void check(long seed, LiveStore store, RedisCommands<String, String> server) {
        List<Operation> steps = sequence(seed);
        Disagreement found = play(steps, store, server).orElse(null);
        if (found == null) {
            return;
        }
        steps = steps.subList(0, found.step() + 1);
        for (int run = steps.size() / 2; run >= 1; run /= 2) {
            for (int from = 0; from + run < steps.size(); ) {
                List<Operation> fewer = new ArrayList<>(steps);
                fewer.subList(from, from + run).clear();
                Optional<Disagreement> still = play(fewer, store, server);
                if (still.isPresent()) {
                    found = still.get();
                    steps = fewer.subList(0, found.step() + 1);
                } else {
                    from += run;
                }
            }
        }
        fail(
                "Seed %d (replay it with -Dstore.seeds=%d), without the steps that do not matter:%n%s%n%s%n  memory: %s%n  Redis:  %s",
                seed,
                seed,
                steps.stream().map(step -> "  " + step).collect(joining("\n")),
                found.about(),
                found.memory(),
                found.redis());
    }

    private Optional<Disagreement> play(List<Operation> steps, LiveStore store, RedisCommands<String, String> server) {
        ComparedStore memory = new ComparedStore.InMemory();
        ComparedStore redis = new ComparedStore.OnRedis(store, server);
        for (int i = 0; i < steps.size(); i++) {
            Operation step = steps.get(i);
            String expected = memory.answer(step.call());
            String answer = redis.answer(step.call());
            if (!answer.equals(expected)) {
                return Optional.of(new Disagreement(i, "The last step's answer:", expected, answer));
            }
            unseen.removeIf(outcome -> outcome.operation().equals(step.name()) && answer.contains(outcome.answer()));
            String expectedState = memory.answer(step.readBack());
            String state = redis.answer(step.readBack());
            if (!state.equals(expectedState)) {
                return Optional.of(new Disagreement(i, "What is stored afterwards:", expectedState, state));
            }
        }
        return Optional.empty();
    }

    private static List<Operation> sequence(long seed) {
        Choices choose = new Choices(seed);
        UserOperations users = new UserOperations(choose);
        LaneOperations lane = new LaneOperations(choose);
        FleetOperations fleet = new FleetOperations(choose);
        return Stream.generate(() -> {
                    int kind = choose.below(100);
                    if (kind < 5) {
                        return choose.oneIn(12) ? loseEverything() : elapse(choose.hours());
                    }
                    return kind < 70 ? users.next() : kind < 88 ? lane.next() : fleet.next();
                })
                .limit(OPERATIONS)
                .toList();
    }

    private static Operation elapse(Duration time) {
        return new Operation(
                "elapse",
                time.toString(),
                on -> {
                    on.elapse(time);
                    return Futures.done();
                },
                UserOperations::readAll);
    }

    private static Operation loseEverything() {
        return new Operation(
                "loseEverything",
                "",
                on -> {
                    on.empty();
                    return Futures.done();
                },
                UserOperations::readAll);
    }

    private static Stream<Outcome> outcomes(String operation, String... answers) {
        return Stream.of(answers).map(answer -> new Outcome(operation, answer));
    }
}
