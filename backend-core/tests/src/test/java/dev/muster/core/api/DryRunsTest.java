package dev.muster.core.api;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Role;
import dev.muster.core.node.Node;
import dev.muster.core.sim.InProcessSocket;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Dry runs that are started over HTTP. Unlike other sweeps, they are not stored. */
class DryRunsTest {
    private static final String SWEEPS = "/v1/ops/sweeps";
    private static final int USERS = 300;

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final Node running = deployment.startNode("one");
    private final TestDeployment.Host node = TestDeployment.Host.of(running);
    private final Http support = node.as(Role.SUPPORT);
    private final Http operator = node.as(Role.OPERATOR);

    @BeforeEach
    void connectUsers() {
        List<Client> phones = IntStream.range(0, USERS)
                .mapToObj(i -> new Client(InProcessSocket.dialer(running.engine()))
                        .hello(TestDeployment.token("u" + i), "phone"))
                .toList();
        await().until(() -> phones.stream().allMatch(Client::isWelcomed));
    }

    @Test
    void supportsPausedRunsBlockOnlySupportAndTheRefusalSaysWhichToAbort() {
        List<String> paused = List.of(paused(support), paused(support));

        assertThat(operator.send("POST", SWEEPS, "{'apply':true}").status()).isEqualTo(200);
        assertThat(operator.send("POST", SWEEPS, "{}").status()).isEqualTo(200);
        Http.Answer third = support.send("POST", SWEEPS, "{}");
        assertThat(third.status()).isEqualTo(409);
        assertThat(third.body()).contains(paused);

        assertThat(operator.send("PATCH", SWEEPS + "/" + paused.get(0), "{'phase':'aborted'}")
                        .status())
                .isEqualTo(204);
        await().until(() -> support.send("POST", SWEEPS, "{}").status() == 200);
    }

    @Test
    void operatorsPausedDryRunsBlockNoRepairAndSupportCannotChangeThem() {
        List<String> paused = List.of(paused(operator), paused(operator));

        assertThat(operator.send("POST", SWEEPS, "{'apply':true}").status()).isEqualTo(200);
        assertThat(support.send("PATCH", SWEEPS + "/" + paused.get(0), "{'phase':'paused'}")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void dryRunIsRecordedUnderItsTokensName() {
        Http ada = new Http(node.api(), TestDeployment.SIGNER.forRole(Role.SUPPORT, "ada@example.org", ofHours(1)));

        JsonNode by = ada.send("POST", SWEEPS + "?reason=ticket+7", "{}").json().get("by");

        assertThat(by.get("name").asText()).isEqualTo("ada@example.org");
        assertThat(by.get("reason").asText()).isEqualTo("ticket 7");
    }

    /**
     * Starts a dry run and pauses it. A sweep that has checked its last account cannot stay paused, so this retries
     * until the pause comes early enough.
     */
    private String paused(Http caller) {
        return await().until(
                        () -> {
                            String run = SWEEPS + "/"
                                    + caller.send("POST", SWEEPS, "{'intensity':'low'}")
                                            .json()
                                            .get("id")
                                            .asText();
                            caller.send("PATCH", run, "{'phase':'paused'}");
                            return caller.get(run).json();
                        },
                        report -> report.get("phase").asText().equals("paused")
                                && report.get("checked").asInt() < USERS / 2)
                .get("id")
                .asText();
    }
}
