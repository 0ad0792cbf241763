package dev.muster.core.fleet;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.simulation.World;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Two nodes and three shards on virtual time, for exact cases of a fault. The simulation searches for others. */
abstract class TwoNodesOnShards {
    static final Duration DEBOUNCE = ofSeconds(1);
    static final List<String> USERS =
            IntStream.range(0, 30).mapToObj(i -> "u" + i).toList();

    final World world =
            new World(Map.of("presence.audience", "anyone", "presence.debounce", "1s", "repair.every", "0s"));
    final World.Host one = world.start("one");
    final World.Host two = world.start("two");

    AccountSnapshot accountOf(String user) {
        return Futures.join(world.storeOf(user).leases().inspect(new UserId(user), Set.of()));
    }

    List<String> usersNotOn(int shard) {
        return USERS.stream()
                .filter(user -> world.numberOfShardOf(user) != shard)
                .toList();
    }
}
