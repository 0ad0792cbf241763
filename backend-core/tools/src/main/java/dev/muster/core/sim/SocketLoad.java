package dev.muster.core.sim;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.socket.NettyLoop;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Simulated users who connect to running nodes over real sockets. */
public final class SocketLoad implements AutoCloseable {
    public static final int USERS = 2_000;

    private static final Logger LOG = LoggerFactory.getLogger(SocketLoad.class);
    private static final int ARRIVALS_PER_SECOND = 300;
    private static final int REQUESTS_AT_ONCE = 32;

    /** File descriptors to allow for the program's own jars and its HTTP connections. */
    private static final int OTHER_FILES = 256;

    private final NettyLoop loop = new NettyLoop("crowd");
    private final List<ClientSocket.Dialer> nodes;
    private final Crowd crowd;
    private final @Nullable SimulatedRiders riders;
    private volatile boolean closed;

    /**
     * Starts the load. If {@code asService} is null there are no friendships, riders or threads, so nobody sees anybody.
     */
    public SocketLoad(int users, long seed, List<URI> sockets, @Nullable ApiClient asService, TokenSigner signer) {
        this(Population.of(users, seed), new RandomWalks(users), sockets, asService, signer);
    }

    SocketLoad(
            Population population,
            Mobility mobility,
            List<URI> sockets,
            @Nullable ApiClient asService,
            TokenSigner signer) {
        nodes = sockets.stream().map(JdkSocket::dialer).toList();
        crowd = new Crowd(population, mobility, Crowd.RECONNECT_WITHIN, nodes, signer, loop);
        crowd.arrive(ARRIVALS_PER_SECOND);
        if (asService == null) {
            riders = null;
        } else {
            SimulatedThreads.start(population, new ThreadService.OverHttp(asService), loop, crowd::addThread);
            riders = new SimulatedRiders(
                    (rider, ping) -> asService.send("PATCH", "/v1/riders/" + ApiClient.encode(rider), ping),
                    loop,
                    population.seed());
            riders.start(mobility);
            Futures.when(
                    Futures.inBatches(population.friendships(), REQUESTS_AT_ONCE, pair -> befriend(asService, pair)),
                    done -> {},
                    failure -> LOG.warn("Not every friendship was made: {}", Futures.message(failure)));
        }
    }

    /** Refuses a size whose sockets this process could not open. */
    public static void checkSize(int users) {
        if (users < 1) {
            throw Refusal.badInput("--users must be 1 or more.");
        }
        long needed = Crowd.socketsFor(users) + OTHER_FILES;
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                && needed > system.getMaxFileDescriptorCount()) {
            throw Refusal.badInput(users + " users need about " + needed + " open files, and the open-file limit is "
                    + system.getMaxFileDescriptorCount() + ". Choose fewer users, or raise the limit with ulimit -n.");
        }
    }

    public Crowd.Figures figures() {
        return Futures.join(crowd.figures());
    }

    @Override
    public void close() {
        closed = true;
        if (riders != null) {
            riders.close();
        }
        crowd.close();
        loop.close();
    }

    Crowd crowd() {
        return crowd;
    }

    List<ClientSocket.Dialer> nodes() {
        return nodes;
    }

    /** Gives users their display names, in the background. */
    void name(ApiClient api, Map<UserId, String> names) {
        Futures.when(
                Futures.inBatches(
                        List.copyOf(names.entrySet()),
                        REQUESTS_AT_ONCE,
                        named -> closed
                                ? Futures.done()
                                : api.send(
                                                "PATCH",
                                                "/v1/users/" + ApiClient.encode(named.getKey()) + "/profile",
                                                Map.of("name", named.getValue()))
                                        .thenRun(() -> {})),
                done -> {},
                failure -> LOG.warn("Not every user was named: {}", Futures.message(failure)));
    }

    private CompletableFuture<Void> befriend(ApiClient api, Friendship pair) {
        String path = "/v1/users/" + ApiClient.encode(pair.one()) + "/friends/" + ApiClient.encode(pair.other());
        return closed ? Futures.done() : api.send("PUT", path, null).thenRun(() -> {});
    }
}
