package dev.muster.core.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UserRoutesTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final TestDeployment.Host node = deployment.start("one");
    private final Http service = node.service();

    @ParameterizedTest
    @ValueSource(strings = {"auth0|42", "@x:example.org", "a{b}", "a/b?c#d", "100%", "a+b c", "..", "名前😀"})
    void anyIdWorksInAUrl(String id) {
        service.befriend(id, "friend of " + id);
        node.connect(id, id);
        Http self = new Http(node.api(), TestDeployment.token(id));
        assertThat(self.get("/v1/users/" + ApiClient.encode(id) + "/friends").json())
                .isEqualTo(Client.tree("{'friends':[%s]}", "friend of " + id));
        assertThat(self.presence(id).get("state").asText()).isEqualTo("online");
    }

    @Test
    void userNeverSeenHasAnEmptyProfileAndNoFriends() {
        assertThat(service.get("/v1/users/nobody/profile").json())
                .isEqualTo(Client.tree("{'hideLastSeen':false,'invisible':false}"));
        assertThat(service.get("/v1/users/nobody/friends").json()).isEqualTo(Client.tree("{'friends':[]}"));
    }

    @Test
    void queryAnswersInOrderAsTheCallerMaySeeIt() {
        service.befriend("asker", "known");
        node.connect("known", "phone");
        JsonNode users = new Http(node.api(), TestDeployment.token("asker"))
                .send("POST", "/v1/presence/query", "{'users':['stranger','known']}")
                .json()
                .get("users");
        assertThat(users).extracting(seen -> seen.get("state").asText()).containsExactly("unknown", "online");
    }

    @Test
    void positionOverHttpNeedsSharingAndALeaseAndThenReachesFriends() {
        service.befriend("walker", "sitter");
        Client sitter = node.connect("sitter", "phone").share("exact").at(1, 1);
        Supplier<Http.Answer> locate =
                () -> service.send("POST", "/v1/users/walker/location", "{'latitude':1.001,'longitude':1}");
        assertThat(locate.get()).satisfies(answer -> isProblem(answer, 409, "not_sharing"));
        service.send("PUT", "/v1/users/walker/sharing", "{'enabled':true,'precision':'exact'}");
        assertThat(locate.get()).satisfies(answer -> isProblem(answer, 409, "offline"));
        node.connect("walker", "phone");
        assertThat(locate.get().json()).isEqualTo(Client.tree("{'nextMs':30000}"));
        await().until(() -> sitter.nearby().containsKey("walker"));
        assertThat(service.get("/v1/users/sitter/nearby").json().get("friends"))
                .containsExactly(sitter.nearby().get("walker"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "PATCH|/v1/users/kept/profile|{'name':'x','invisible':'yes'}|400|bad_input",
                "PATCH|/v1/users/kept/profile|{'name':'x'|400|bad_input",
                "PATCH|/v1/users/kept/profile|``|400|bad_input",
                "PUT|/v1/users/kept/friends/kept|``|400|bad_input",
                "PUT|/v1/users/kept/friends/a%0Ab|``|400|bad_input",
                "PUT|/v1/users/kept/friends/%FF|``|400|bad_input",
                "GET|/v1/nothing|``|404|not_found",
                "POST|/v1/users/kept/profile|{}|405|method_not_allowed"
            })
    void badRequestIsAProblemDocumentAndChangesNothing(
            String method, String path, String body, int status, String code) {
        isProblem(service.send(method, path, body), status, code);
        assertThat(service.get("/v1/users/kept/profile").json().has("name")).isFalse();
        assertThat(service.get("/v1/users/kept/friends").json().get("friends")).isEmpty();
    }

    @Test
    void probesAndMetricsNeedNoToken() {
        Http anyone = new Http(node.api(), "");
        node.connect("counted", "phone");
        assertThat(anyone.get("/healthz").status()).isEqualTo(200);
        assertThat(anyone.get("/readyz").status()).isEqualTo(200);
        assertThat(node.metric("muster_connections")).isPositive();
        assertThat(anyone.get("/openapi.json").json().get("paths").has("/v1/users/{id}/nearby"))
                .isTrue();
    }

    private static void isProblem(Http.Answer answer, int status, String code) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.type()).isEqualTo("application/problem+json");
        assertThat(answer.json().get("code").asText()).isEqualTo(code);
    }
}
