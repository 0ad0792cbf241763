package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.people.Friendship;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Times a bystander's small requests while a user with many friends crosses into other cells, once a second. Each
 * crossing makes their node read every friend's position from Redis. Everybody is on that one node.
 */
public record CrossingsBench(int friends, int crossings, Consumer<String> progress) {
    private static final int REQUESTS_PER_SECOND = 100;
    private static final int AT_ONCE = 128;
    private static final UserId TRAVELLER = new UserId("traveller");

    /** The friends are spread over a square with sides of one degree. The traveller's stops are 20 km apart in it. */
    private static final double SOUTH = 48;

    private static final double WEST = 2;
    private static final int STOPS = 5;

    /** The bystander's waits over some seconds, and the commands that Redis ran in them. */
    public record Phase(FixedRateLoad.Score bystander, long redisCommands) {}

    /** {@code nearbyPushes} are the frames that the traveller got during the crossings. */
    public record Result(int friends, int crossings, Phase baseline, Phase crossing, long nearbyPushes) {}

    /** Blocks. */
    public Result run() {
        try (Closer parts = new Closer()) {
            LocalRedis redis = parts.add(LocalRedis.single());
            // With a long interval, the friends' positions outlast the benchmark.
            BenchNode node = ServerUnderTest.startNode(
                    redis,
                    Map.of("nearby.interval", "30m", "limits.frame-rate", "100000", "limits.friends", "" + friends),
                    parts);
            ServerUnderTest server = ServerUnderTest.of(node, redis);
            ClientSocket.Dialer dialer =
                    parts.add(new NettyDialer()).to(node.node().socket());

            progress.accept("Connecting the friends");
            List<UserId> all =
                    IntStream.range(0, friends).mapToObj(SocketUsers::user).toList();
            node.befriend(all.stream()
                    .map(friend -> new Friendship(TRAVELLER, friend))
                    .toList());
            Futures.join(Futures.inBatches(all, AT_ONCE, friend -> {
                SplittableRandom random = new SplittableRandom(friend.value().hashCode());
                String place = location(SOUTH + random.nextDouble(), WEST + random.nextDouble());
                return sharing(node, dialer, friend, push -> {})
                        .thenCompose(client -> client.requestUntilAccepted(place));
            }));
            AtomicLong pushes = new AtomicLong();
            BenchClient traveller = Futures.join(sharing(node, dialer, TRAVELLER, push -> pushes.incrementAndGet()));
            // On a thread of its own, the bystander does not wait behind the frames to the others.
            BenchClient bystander = Futures.join(sharing(
                    node, parts.add(new NettyDialer()).to(node.node().socket()), new UserId("bystander"), push -> {}));

            progress.accept("Warming up");
            whileCrossing(server, traveller, bystander, 0);
            server.awaitIdle();
            progress.accept("Measuring the baseline");
            Phase baseline = measure(server, bystander);
            progress.accept("Measuring " + crossings + " crossings");
            pushes.set(0);
            Phase crossing = whileCrossing(server, traveller, bystander, crossings);
            return new Result(friends, crossings, baseline, crossing, pushes.get());
        }
    }

    private Phase whileCrossing(ServerUnderTest server, BenchClient traveller, BenchClient bystander, int firstStop) {
        long commands = server.redisCommands();
        CompletableFuture<FixedRateLoad.Score> moves = FixedRateLoad.inBackground(() -> FixedRateLoad.run(
                1,
                ofSeconds(crossings),
                turn -> traveller.requestUntilAccepted(
                        location(SOUTH + ((firstStop + turn) % STOPS + 0.5) / STOPS, WEST + 0.5))));
        FixedRateLoad.Score waits = requests(bystander);
        if (Futures.join(moves).failed() > 0) {
            throw new Unavailable("The node did not accept every position of the user who crosses cells.");
        }
        return new Phase(waits, server.redisCommands() - commands);
    }

    private Phase measure(ServerUnderTest server, BenchClient bystander) {
        long commands = server.redisCommands();
        return new Phase(requests(bystander), server.redisCommands() - commands);
    }

    /** Each request is a position, far from the others, whose reply waits for one script. */
    private FixedRateLoad.Score requests(BenchClient bystander) {
        String place = location(0, 0);
        return FixedRateLoad.run(REQUESTS_PER_SECOND, ofSeconds(crossings), any -> bystander.request(place));
    }

    private static CompletableFuture<BenchClient> sharing(
            BenchNode node, ClientSocket.Dialer dialer, UserId user, Consumer<String> pushes) {
        String share = Json.write(Map.of("type", "sharing", "enabled", true, "precision", "exact"));
        return BenchClient.connect(dialer, node.signer(), user, pushes)
                .thenCompose(client -> client.requestUntilAccepted(share).thenApply(shared -> client));
    }

    private static String location(double latitude, double longitude) {
        return Json.write(Map.of("type", "location", "latitude", latitude, "longitude", longitude));
    }
}
