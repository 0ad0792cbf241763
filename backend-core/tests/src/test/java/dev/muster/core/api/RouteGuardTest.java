package dev.muster.core.api;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.auth.Secret;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Node;
import dev.muster.core.node.Settings;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.RawSocket;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Walks the node's own table of routes. A new route fails here until it is given its callers below. */
class RouteGuardTest {
    private static final String SELF = "self service";
    /** The guard admits any user. The endpoint itself checks that they are a member of the thread. */
    private static final String ANY_USER = "self other service";

    private static final String OPS = "support operator";
    private static final String OPEN = "nobody forged self other tracker service support operator";
    private static final Map<String, String> CALLERS = Map.ofEntries(
            Map.entry("PUT /v1/users/{id}/friends/{other}", "service"),
            Map.entry("DELETE /v1/users/{id}/friends/{other}", "service"),
            Map.entry("GET /v1/users/{id}/friends", SELF),
            Map.entry("PUT /v1/users/{id}/blocks/{other}", SELF),
            Map.entry("DELETE /v1/users/{id}/blocks/{other}", SELF),
            Map.entry("GET /v1/users/{id}/blocks", SELF),
            Map.entry("GET /v1/users/{id}/profile", SELF),
            Map.entry("PATCH /v1/users/{id}/profile", SELF),
            Map.entry("GET /v1/users/{id}/presence", "self other service"),
            Map.entry("POST /v1/presence/query", "self other service"),
            Map.entry("GET /v1/presence/online", "service"),
            Map.entry("POST /v1/profiles/query", ANY_USER),
            Map.entry("GET /v1/rooms/{room}", "service"),
            Map.entry("PUT /v1/users/{id}/sharing", SELF),
            Map.entry("POST /v1/users/{id}/location", SELF),
            Map.entry("GET /v1/users/{id}/nearby", SELF),
            Map.entry("GET /v1/users/{id}/history", SELF),
            Map.entry("DELETE /v1/users/{id}/history", SELF),
            Map.entry("PATCH /v1/riders/{id}", SELF),
            Map.entry("GET /v1/riders/{id}", SELF),
            Map.entry("GET /v1/riders/{id}/active-time", SELF),
            Map.entry("GET /v1/dispatch/nearest", "service"),
            Map.entry("GET /v1/riders/{id}/shifts", SELF),
            Map.entry("PUT /v1/riders/{id}/tags", "service"),
            Map.entry("GET /v1/zones", "service"),
            Map.entry("PUT /v1/zones/{zone}", "service"),
            Map.entry("GET /v1/zones/{zone}", "service"),
            Map.entry("DELETE /v1/zones/{zone}", "service"),
            Map.entry("GET /v1/zones/{zone}/riders", "service"),
            Map.entry("GET /v1/ops/matching-riders", OPS),
            Map.entry("GET /v1/ops/riders/{id}", OPS),
            Map.entry("GET /v1/ops/riders/{id}/shifts", OPS),
            Map.entry("GET /v1/ops/zones", "operator"),
            Map.entry("GET /v1/ops/zone-map", "operator"),
            Map.entry("GET /v1/ops/zones/{zone}/riders", "operator"),
            Map.entry("PUT /v1/ops/zones/{zone}", "operator"),
            Map.entry("DELETE /v1/ops/zones/{zone}", "operator"),
            Map.entry("POST /v1/track/owntracks", "self other tracker"),
            Map.entry("GET /v1/track/osmand", "self other tracker"),
            Map.entry("POST /v1/track/osmand", "self other tracker"),
            Map.entry("GET /v1/ops/riders", OPS),
            Map.entry("GET /v1/ops/riders/{id}/active-time", OPS),
            Map.entry("GET /v1/ops/active-time", OPS),
            Map.entry("GET /v1/ops/nearest", "operator"),
            Map.entry("GET /v1/ops/hexagons", "operator"),
            Map.entry("POST /v1/ops/users/{id}/withdraw-tokens", "operator"),
            Map.entry("POST /v1/threads", ANY_USER),
            Map.entry("GET /v1/threads/{t}", ANY_USER),
            Map.entry("PATCH /v1/threads/{t}", ANY_USER),
            Map.entry("PUT /v1/threads/{t}/members/{id}", ANY_USER),
            Map.entry("DELETE /v1/threads/{t}/members/{id}", ANY_USER),
            Map.entry("PATCH /v1/threads/{t}/members/{id}", SELF),
            Map.entry("POST /v1/threads/{t}/messages", "self other"),
            Map.entry("GET /v1/threads/{t}/messages", ANY_USER),
            Map.entry("DELETE /v1/threads/{t}/messages/{seq}", ANY_USER),
            Map.entry("GET /v1/users/{id}/threads", SELF),
            Map.entry("GET /v1/ops/users/{id}/threads", OPS),
            Map.entry("GET /v1/ops/search", OPS),
            Map.entry("GET /v1/ops/users/{id}/friends", OPS),
            Map.entry("GET /v1/ops/users/{id}/sessions", OPS),
            Map.entry("GET /v1/ops/users/{id}/connected", OPS),
            Map.entry("GET /v1/ops/users/{id}/threads/{thread}/delivery", OPS),
            Map.entry("GET /v1/ops/cells", "operator"),
            Map.entry("GET /v1/ops/cells/{cell}", "operator"),
            Map.entry("GET /v1/ops/heat", "operator"),
            Map.entry("GET /v1/ops/heat/history", "operator"),
            Map.entry("PUT /v1/ops/cells/{cell}/next-pin", "operator"),
            Map.entry("PUT /v1/ops/cells/{cell}/pin", "operator"),
            Map.entry("DELETE /v1/ops/cells/{cell}/pin", "operator"),
            Map.entry("PUT /v1/ops/cells/{cell}/forecast", "operator"),
            Map.entry("GET /v1/ops/deployment", OPS),
            Map.entry("GET /v1/ops/fleet", OPS),
            Map.entry("GET /v1/ops/shards", OPS),
            Map.entry("GET /v1/ops/leases", OPS),
            Map.entry("GET /v1/ops/users/{id}", OPS),
            Map.entry("POST /v1/ops/users/{id}/repair", OPS),
            Map.entry("GET /v1/ops/users/{id}/seen-by/{other}", OPS),
            Map.entry("POST /v1/ops/users/{id}/devices/{device}/disconnect", OPS),
            Map.entry("GET /v1/ops/users/{id}/inventory", "operator"),
            Map.entry("POST /v1/ops/users/{id}/erase", "operator"),
            Map.entry("GET /v1/ops/events", OPS),
            Map.entry("GET /v1/ops/rates", OPS),
            Map.entry("GET /v1/ops/health", OPS),
            Map.entry("GET /v1/ops/incidents", OPS),
            Map.entry("GET /v1/ops/top", OPS),
            Map.entry("GET /v1/ops/history", OPS),
            Map.entry("GET /v1/ops/shards/{address}/keys", OPS),
            Map.entry("POST /v1/ops/audit", OPS),
            Map.entry("GET /v1/ops/sweeps", OPS),
            Map.entry("POST /v1/ops/sweeps", OPS),
            Map.entry("GET /v1/ops/sweeps/{run}", OPS),
            Map.entry("PATCH /v1/ops/sweeps/{run}", "operator"),
            Map.entry("POST /v1/ops/nodes/{name}/drain", "operator"),
            Map.entry("GET /healthz", OPEN),
            Map.entry("GET /readyz", OPEN),
            Map.entry("GET /metrics", OPEN),
            Map.entry("GET /openapi.json", OPEN));

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final Node node = deployment.startNode("one");

    @Test
    void everyRouteLetsInItsCallersAndNoOthers() {
        Map<String, String> tokens = new HashMap<>(Map.of(
                "nobody",
                "",
                "forged",
                Settings.defaults().signer(Secret.random()).forRole(Role.OPERATOR, "test", ofHours(1)),
                "self",
                TestDeployment.token("self"),
                "other",
                TestDeployment.token("other"),
                "tracker",
                TestDeployment.SIGNER.forTracker(new UserId("self"), ofHours(1))));
        // A role's token must not act as a user whose id equals the token's name.
        Arrays.stream(Role.values())
                .forEach(role -> tokens.put(role.word(), TestDeployment.SIGNER.forRole(role, "self", ofHours(1))));

        Map<String, String> letIn = new HashMap<>();
        for (Endpoint route : EndpointTable.all(node.engine(), "test", List.of())) {
            String path = Endpoint.PARAMETER
                    .matcher(route.path().replace("{id}", route.path().contains("/ops/") ? "subject" : "self"))
                    .replaceAll("other");
            List<String> callers = new ArrayList<>();
            for (String caller : OPEN.split(" ", -1)) {
                int status = new Http(node.api(), tokens.get(caller))
                        .send(route.method(), path, route.body() == null ? "" : "{}")
                        .status();
                assertThat(status).as(caller + " at " + path).isLessThan(500);
                if (status != (caller.equals("nobody") || caller.equals("forged") ? 401 : 403)) {
                    callers.add(caller);
                }
            }
            letIn.put(route.method() + " " + route.path(), String.join(" ", callers));
        }
        assertThat(letIn).containsExactlyInAnyOrderEntriesOf(CALLERS);
    }

    @Test
    void openRoutesAnswerHeadAsTheyDoGetButWithNoBody() throws IOException {
        for (String path : List.of("/healthz", "/readyz", "/metrics", "/openapi.json")) {
            try (RawSocket socket = new RawSocket(node.api())) {
                assertThat(socket.write("HEAD " + path + " HTTP/1.1\r\nHost: node\r\nConnection: close\r\n\r\n")
                                .readToTheEnd())
                        .startsWith("HTTP/1.1 200")
                        .containsIgnoringCase("content-type")
                        .endsWith("\r\n\r\n");
            }
        }
        assertThat(new Http(node.api(), TestDeployment.token("self"))
                        .send("HEAD", "/v1/track/osmand?lat=1&lon=1", "")
                        .status())
                .isEqualTo(405);

        node.engine().drain().join();
        assertThat(new Http(node.api(), "").send("HEAD", "/readyz", "").status())
                .isEqualTo(503);
    }

    @Test
    void supportMayNeitherApplyASweepNorStopOneThatRepairs() {
        Http support = new Http(node.api(), TestDeployment.SIGNER.forRole(Role.SUPPORT, "test", ofHours(1)));
        Http operator = new Http(node.api(), TestDeployment.SIGNER.forRole(Role.OPERATOR, "test", ofHours(1)));
        String run = operator.send("POST", "/v1/ops/sweeps", "{'apply':true}")
                .json()
                .get("id")
                .asText();

        assertThat(support.send("POST", "/v1/ops/sweeps", "{'apply':true}").status())
                .isEqualTo(403);
        assertThat(support.send("PATCH", "/v1/ops/sweeps/" + run, "{'phase':'aborted'}")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void supportsCommandsMayLookButNotApplyDrainOrErase() {
        Map<String, String> support =
                Map.of("MUSTER_TOKEN", TestDeployment.SIGNER.forRole(Role.SUPPORT, "test", ofHours(1)));
        Function<String, Cli> run =
                command -> Cli.run(support, List.of((command + " --url " + node.api()).split(" ", -1)));

        assertThat(Stream.of("status", "user u", "user u --seen-by v", "sweep").map(run))
                .allMatch(result -> result.code() == 0);
        assertThat(Stream.of("sweep --apply", "drain one --yes", "erase u --confirm u")
                        .map(run))
                .allMatch(result -> result.code() == 1 && result.err().contains("operator role"));
    }

    @Test
    void supportIsGivenNoCells() {
        TestDeployment.Host host = TestDeployment.Host.of(node);
        IntStream.range(0, 5)
                .forEach(i -> host.connect("u" + i, "phone").share("exact").at(38.7223, -9.1393));
        await().until(() -> host.as(Role.OPERATOR).get("/v1/ops/fleet").body().contains("eycs2"));

        host.as(Role.OPERATOR).send("PUT", "/v1/ops/cells/eycs2/pin", "{'mode':'direct','forSeconds':60}");
        host.as(Role.OPERATOR).send("PUT", "/v1/ops/cells/eycs2/forecast", "{'people':9,'intervalSeconds':30}");
        await().untilAsserted(() -> assertThat(
                        host.as(Role.OPERATOR).get("/v1/ops/events").body())
                .contains("cell eycs2 became direct", "forecast for cell eycs2"));
        host.service().send("PATCH", "/v1/riders/r", "{'status':'online','latitude':38.7223,'longitude':-9.1393}");
        for (String route : List.of("riders", "fleet", "leases", "events", "users/u0", "users/u0/seen-by/u1")) {
            assertThat(host.as(Role.SUPPORT).get("/v1/ops/" + route).json().toString())
                    .doesNotContain("eyc", "38.72", "latitude");
        }
    }
}
