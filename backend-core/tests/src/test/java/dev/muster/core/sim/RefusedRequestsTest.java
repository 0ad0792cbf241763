package dev.muster.core.sim;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserId;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.socket.NettyLoop;
import dev.muster.core.testing.Logs;
import dev.muster.core.testing.TestDeployment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Simulated requests, sent to a node with a token that may not write. */
class RefusedRequestsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final ApiClient readOnly = new ApiClient(
            deployment.start("one").api().toString(), TestDeployment.SIGNER.forRole(Role.SUPPORT, "test", ofHours(1)));
    private final Loop loop = deployment.own(new NettyLoop("crowd"));
    private final Logs logs = deployment.own(new Logs("warn"));

    @Test
    void refusedThreadsAreLoggedOnceWithTheirCount() {
        SimulatedThreads.start(
                Population.of(60, 1), new ThreadService.OverHttp(readOnly), loop, (members, thread) -> {});

        List<String> logged = new ArrayList<>();
        await().until(() -> logged.addAll(logs.take()));
        assertThat(logged).singleElement().asString().startsWith("10 simulated requests to create a thread failed.");
    }

    @Test
    void refusedPingsAreLoggedOnceWithTheirCount() {
        List<UserId> pinged = new CopyOnWriteArrayList<>();
        SimulatedRiders riders = new SimulatedRiders(
                (rider, ping) -> {
                    pinged.add(rider);
                    return readOnly.send("PATCH", "/v1/riders/" + rider, ping);
                },
                loop,
                1);
        riders.start(new RandomWalks(120));
        // A rider pings again only after its previous ping has failed.
        await().until(() -> pinged.size() > pinged.stream().distinct().count() + 1);

        riders.close();

        assertThat(pinged.get(0).value()).matches("[a-z-]+-rider-1");
        assertThat(logs.take()).singleElement().asString().matches("(?s)\\d+ simulated pings failed\\..+");
    }
}
