package dev.muster.core.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.gateway.CloseCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Floods one node with hellos for one slow shard, and checks that it completes most of what the shard can take and refuses
 * the rest promptly. The other referees go on as usual, so they check that those who were connected notice nothing.
 */
final class OverloadReferee {
    static final Duration SERVICE_TIME = ofMillis(4);
    static final Duration LASTS = ofSeconds(3);

    /** The shard serves 250 calls a second, and a session needs several. */
    private static final int HELLOS = 300;

    private static final Duration ARRIVE_OVER = ofMillis(600);
    private static final Duration REFUSED_WITHIN = ofSeconds(1);
    private static final Duration ANSWERED_WITHIN = ofSeconds(2);

    /** Well under what the shard can take in the time that a hello may wait. */
    private static final int FEWEST_WELCOMED = 80;

    private static final String CROWD = "crowd-";

    private final Scenario scenario;
    private final World world;
    private final List<ConnectionRecord> crowd = new ArrayList<>();

    OverloadReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
    }

    static boolean isOfTheCrowd(Object[] arguments) {
        String user = Scenario.subjectOf(arguments);
        return user != null && user.startsWith(CROWD);
    }

    static boolean wasToldWhenToReturn(ConnectionRecord connection) {
        return connection.client.closeCode() == CloseCode.TRY_LATER.number()
                && connection.client.frames("error").stream()
                        .anyMatch(error -> error.get("code").asText().equals("unavailable")
                                && error.path("retryAfterMs").asLong() > 0);
    }

    void flood(World.Host host, SimulatedShard shard) {
        Instant began = world.time.now();
        Stream.iterate(0, number -> number + 1)
                .map(number -> CROWD + number)
                .filter(user -> world.shardOf(user).equals(shard))
                .limit(HELLOS)
                .forEach(user -> world.time.after(world.upTo(ARRIVE_OVER), () -> dial(host, user)));
        world.time.after(ARRIVE_OVER.plus(ANSWERED_WITHIN), () -> {
            boolean excused = scenario.log.mayHaveFailed(host, began)
                    || scenario.log.mayHaveFailed(crowd.get(0).user, began)
                    || scenario.log.anySince(began.minus(FaultLog.TO_NOTICE), Occurrence.on(shard, Fault.DATA_LOSS));
            List<ConnectionRecord> refused = crowd.stream()
                    .filter(connection -> !connection.client.isWelcomed())
                    .toList();
            scenario.requireUnless(
                    excused,
                    () -> !refused.isEmpty() && crowd.size() - refused.size() >= FEWEST_WELCOMED,
                    "An overloaded node completes what it can, and sheds the rest",
                    crowd.size(),
                    refused.size());
            refused.forEach(connection -> scenario.requireUnless(
                    excused,
                    () -> wasToldWhenToReturn(connection)
                            && !connection.endedAt.isAfter(connection.dialedAt.plus(REFUSED_WITHIN)),
                    "A hello that is shed is told so within a second",
                    connection,
                    connection.dialedAt,
                    connection.endedAt));
        });
        world.time.after(LASTS, () -> crowd.forEach(ConnectionRecord::close));
    }

    private void dial(World.Host host, String user) {
        ConnectionRecord connection = new ConnectionRecord(world, host, user, "phone", (any, frame) -> {});
        crowd.add(connection);
        connection.client.hello(world.token(user, ofDays(1)), "phone");
    }
}
