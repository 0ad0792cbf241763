package dev.muster.core.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import dev.muster.core.loop.Futures;
import dev.muster.core.sim.ClientSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Many devices on real sockets. Like an app, each reconnects to another node when its connection breaks or is closed
 * with 1012 or 1013.
 */
public final class ReconnectingClients implements AutoCloseable {
    private static final int DIALED_AT_ONCE = 200;

    private final List<TestDeployment.Host> nodes = new CopyOnWriteArrayList<>();
    private final Map<String, Client> clients = new ConcurrentHashMap<>();
    private final ScheduledExecutorService redials = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger dials = new AtomicInteger();
    private final List<String> users;

    /** Connects the devices, and blocks until each has been welcomed. */
    public ReconnectingClients(int size, TestDeployment.Host... hosts) {
        users = IntStream.range(0, size).mapToObj(i -> "u" + i).toList();
        use(hosts);
        for (List<String> batch : Futures.batches(users, DIALED_AT_ONCE)) {
            batch.forEach(this::dial);
            await().until(() -> batch.stream().allMatch(this::isConnected));
        }
    }

    public List<String> users() {
        return users;
    }

    public Client client(String user) {
        return clients.get(user);
    }

    /** Sets the nodes that new connections go to, as a load balancer would. */
    public void use(TestDeployment.Host... hosts) {
        nodes.addAll(0, List.of(hosts));
        nodes.retainAll(List.of(hosts));
    }

    public void dial(String user) {
        ClientSocket.Dialer node =
                nodes.get(dials.incrementAndGet() % nodes.size()).dialer();
        clients.put(
                user,
                new Client(client -> node.dial(new ClientSocket.Listener() {
                            @Override
                            public void received(String text) {
                                client.received(text);
                            }

                            @Override
                            @SuppressWarnings("FutureReturnValueIgnored") // A dial that fails ends here again.
                            public void closed(int code, String reason) {
                                client.closed(code, reason);
                                if (Set.of(1006, 1012, 1013).contains(code)) {
                                    redials.schedule(() -> dial(user), 100, TimeUnit.MILLISECONDS);
                                }
                            }
                        }))
                        .hello(TestDeployment.token(user), "phone"));
    }

    public void awaitAllConnected() {
        await().atMost(ofMinutes(2))
                .pollInterval(ofMillis(250))
                .until(() -> users.stream().allMatch(this::isConnected));
    }

    /**
     * Watches every user from this node, and returns a lookup from user to watcher. It opens one connection for each
     * 500 users, the limit of a watch list. Needs {@code presence.audience=anyone}.
     */
    public Function<String, Client> watchFrom(TestDeployment.Host node) {
        Map<String, Client> watchers = new HashMap<>();
        for (List<String> some : Futures.batches(users, 500)) {
            Client watcher = node.connect("watcher of " + some.get(0), "laptop").watch(some.toArray(String[]::new));
            await().until(() ->
                    some.stream().allMatch(user -> watcher.stateOf(user).equals("online")));
            some.forEach(user -> watchers.put(user, watcher));
        }
        return watchers::get;
    }

    private boolean isConnected(String user) {
        return client(user).isWelcomed() && client(user).closeCode() == 0;
    }

    @Override
    public void close() {
        redials.shutdownNow();
        clients.values().forEach(client -> client.socket().abort());
    }
}
