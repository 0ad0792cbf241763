package dev.muster.core.gateway;

import static java.time.Duration.ofHours;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.auth.TokenVerifier;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fence;
import dev.muster.core.erasure.FenceStore;
import dev.muster.core.local.TempFolder;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Settings;
import dev.muster.core.node.Stores;
import dev.muster.core.sim.DemoNode;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.sqlite.SqliteStore;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.TestDeployment;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fence reaches a node after a frame's token has been checked, and before the frame has been answered. */
class WithdrawalRaceTest {
    private static final UserId USER = new UserId("u");

    @AutoClose
    private final Closer parts = new Closer();

    private final Stores stores = Stores.stamped(
            new MemoryStore(Clock.system()),
            parts.add(SqliteStore.create(parts.add(TempFolder.create("race")).path())),
            Settings.defaults());
    private final DemoNode node = parts.add(new DemoNode(
            "one",
            stores,
            new TokenVerifier(TestDeployment.SIGNER.secret(), TestDeployment.SIGNER.settings(), Clock.system()),
            Settings.defaults()));
    private final Loop loop = node.engine().loop();
    private final FenceStore fences = new FenceStore(
            stores.durable().archive(),
            stores.live().fences(),
            new TypedBus(parts.add(stores.live().openBus()), loop, new Telemetry()),
            stores.deployment().id());
    private final String token = TestDeployment.token("u");

    /** {@code steps} is the number of the hello's tasks that run on the loop before the withdrawal arrives. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void withdrawalDuringHelloClosesThatSocket(int steps) {
        Client client =
                race(() -> new Client(node).hello(token, "phone"), steps, fences.withdrawing(USER, Instant.now()));

        assertThat(client.closeCode()).isEqualTo(4001);
        assertThat(client.closeReason()).contains("withdrawn");
    }

    @Test
    void erasureDuringHelloLetsNobodyIn() {
        Client client = race(() -> new Client(node).hello(token, "phone"), 0, fences.closing(USER, Instant.now()));

        assertThat(client.closeCode()).isEqualTo(4001);
        assertThat(stores.live().leases().routes(USER).join()).isEmpty();
    }

    @Test
    void tokenThatIsWithdrawnDuringItsFrameIsNotTaken() {
        Client client = new Client(node).hello(issuedIn(60), "phone");
        await().until(client::isWelcomed);

        race(() -> client.send("{'type':'token','token':%s}", token), 0, fences.withdrawing(USER, Instant.now()));

        await().until(() -> !client.answers().isEmpty());
        assertThat(client.lastAnswer().toString()).contains("unauthorized", "withdrawn");
    }

    /** Returns once the node has learnt of the fence, and has accepted or refused the hello. */
    private Client race(Supplier<Client> send, int steps, Fence fence) {
        Client client = loop.call(() -> {
                    Client sent = send.get();
                    return writeAfter(steps, fence).thenApply(written -> sent);
                })
                .join();
        loop.call(Futures::done).join();
        await().until(() -> client.isWelcomed() || client.closeCode() != 0);
        return client;
    }

    /** Blocks the loop during the write, so that the message about the fence is next in the loop's queue. */
    private CompletableFuture<Void> writeAfter(int steps, Fence fence) {
        return steps == 0 ? completedFuture(fences.write(fence).join()) : loop.call(() -> writeAfter(steps - 1, fence));
    }

    private static String issuedIn(long seconds) {
        Clock ahead = new Clock() {
            @Override
            public Instant now() {
                return Instant.now().plusSeconds(seconds);
            }

            @Override
            public long nanos() {
                return System.nanoTime();
            }
        };
        return new TokenSigner(TestDeployment.SIGNER.secret(), TestDeployment.SIGNER.settings(), ahead)
                .forUser(USER, ofHours(1));
    }
}
