package dev.muster.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.PositionStore;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.node.Node;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How many commands Redis runs for the work that comes most often, those inside scripts included. */
class CommandBudgetTest {
    private static final Duration LEASE = ofMinutes(5);
    private static final UserId ADA = new UserId("user-ada");
    private static final List<DeviceId> DEVICES = List.of(new DeviceId("phone"), new DeviceId("laptop"));

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private LocalRedis redis;
    private RedisStore store;

    @BeforeEach
    void connect() {
        redis = SharedRedis.SINGLE.emptied();
        store = deployment.own(RedisStore.connect(RedisOptions.at(redis.uri())));
    }

    @Test
    void changeOrPositionOfAUserWithTwoDevicesIsOneScriptCallAndAReadIsTwoPlainCommands() throws IOException {
        putOnline(ADA, 2);
        Instant now = Instant.now();
        store.positions()
                .share(ADA, new Sharing(true, Precision.EXACT, Map.of(), now.plusSeconds(3600), false))
                .join();
        AtomicInteger turn = new AtomicInteger();
        Runnable change = () -> assertThat(store.leases()
                        .change(
                                claim(ADA, 0),
                                turn.incrementAndGet() % 2 == 0 ? State.ONLINE : State.AWAY,
                                LEASE,
                                now.plusSeconds(turn.get()))
                        .join())
                .isPresent();
        Runnable position = () -> assertThat(store.positions()
                        .put(ADA, new Position(1, 1), now, LEASE)
                        .join())
                .isInstanceOf(PositionStore.PutResult.Stored.class);
        // The account's list of events is then full, and each change trims it.
        IntStream.range(0, 12).forEach(any -> change.run());
        position.run();

        assertThat(commandsOf(change)).hasSizeLessThanOrEqualTo(12).containsOnlyOnce("evalsha");
        assertThat(commandsOf(position)).hasSizeLessThanOrEqualTo(12).containsOnlyOnce("evalsha");
        assertThat(commandsOf(() -> store.leases().read(ADA).join())).containsExactly("hgetall", "exists");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void sessionThatWatchesFifteenUsersNewToItsNode(int theirDevices) throws IOException {
        Node node = deployment
                .on(redis.uri())
                .set("presence.audience", "anyone")
                .set("presence.lease", "5m")
                .set("fleet.lease", "1m")
                .startNode("one");
        List<String> watched = IntStream.range(0, 15).mapToObj(i -> "user-" + i).toList();
        Runnable session = () -> {
            long saved = node.engine().telemetry().total(Count.LAST_SEEN_SAVED);
            Client client = TestDeployment.Host.of(node)
                    .connect("user-visitor", "phone")
                    .watch(watched.toArray(String[]::new));
            await().until(() -> watched.stream().map(client::stateOf).allMatch("online"::equals));
            client.socket().close();
            await().until(() -> node.engine().telemetry().total(Count.LAST_SEEN_SAVED) > saved
                    && node.engine().telemetry().level(Level.WATCHED_USERS)
                                    + node.engine().telemetry().level(Level.BACKLOG)
                            == 0
                    && redis.on(redis.ports().get(0), server -> server.keys("muster:{one@*"))
                            .isEmpty());
        };
        watched.forEach(user -> putOnline(new UserId(user), theirDevices));
        // The first loads the scripts.
        session.run();

        assertThat(commandsOf(session)).hasSizeBetween(90, 110);
    }

    private void putOnline(UserId user, int devices) {
        IntStream.range(0, devices)
                .forEach(device -> store.leases()
                        .take(
                                claim(user, device),
                                device == 0 ? State.ONLINE : State.AWAY,
                                LEASE,
                                Instant.now(),
                                Cause.CONNECTED,
                                2)
                        .join());
    }

    private static LeaseStore.Claim claim(UserId user, int device) {
        return new LeaseStore.Claim(user, DEVICES.get(device), new Route(new NodeId("elsewhere", 1), device + 1));
    }

    /** Leaves out what a node does anyway: only the commands that name a user or read a marker count, with their scripts' own. */
    private List<String> commandsOf(Runnable step) throws IOException {
        try (Socket monitor =
                new Socket(InetAddress.getLoopbackAddress(), redis.ports().get(0))) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(monitor.getInputStream(), UTF_8));
            monitor.getOutputStream().write("MONITOR\r\n".getBytes(UTF_8));
            assertThat(lines.readLine()).isEqualTo("+OK");
            step.run();
            redis.on(redis.ports().get(0), server -> server.echo("the end"));

            List<String> commands = new ArrayList<>();
            boolean counts = false;
            for (String line = lines.readLine(); !line.contains("the end"); line = lines.readLine()) {
                String command = line.split("\"", 3)[1].toLowerCase(Locale.ROOT);
                if (!line.contains(" lua] ")) {
                    counts = (line.contains("user-") && !line.contains("{fleet}"))
                            || (command.equals("get") && line.contains(":marker:"));
                }
                if (counts) {
                    commands.add(command);
                }
            }
            return commands;
        }
    }
}
