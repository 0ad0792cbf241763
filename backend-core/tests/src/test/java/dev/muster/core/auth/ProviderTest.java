package dev.muster.core.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.jwk.JWK;
import dev.muster.core.model.Refusal;
import dev.muster.core.node.Settings;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Logs;
import dev.muster.core.testing.TestDeployment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A node with a login provider: which tokens it trusts, and what it does while the provider is slow or down. */
class ProviderTest {
    private static final String USER = "{'sub':'u','aud':'muster'}";

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @AutoClose
    private final Logs logs = new Logs("warn");

    private final Issuer issuer = deployment.own(new Issuer("/tenant"));

    @Test
    void appsOwnRoleGivesNoneOfMusters() {
        TestDeployment.Host node = withOidc().start("one");
        String token = issuer.token("{'sub':'u','aud':'muster','role':'operator'}");

        assertThat(Rights.of(node, token)).isEqualTo(Rights.USER);
        assertThat(new Http(node.api(), token)
                        .send("POST", "/v1/ops/users/victim/erase", "{'confirm':'victim'}")
                        .status())
                .isEqualTo(403);
        assertThat(logs.take()).isEmpty();
    }

    @Test
    void providersTokenMustBeFromThisIssuerForThisAudience() {
        TestDeployment.Host node = withOidc().start("one");

        assertThat(Stream.of(
                        "{'sub':'u','aud':'muster','iss':'" + issuer.url() + "2'}",
                        "{'sub':'u','aud':'muster','iss':null}",
                        "{'sub':'u','aud':'other'}",
                        "{'sub':'u'}",
                        "{'sub':'u','client_id':'muster'}"))
                .allMatch(claims -> Rights.of(node, issuer.token(claims)) == Rights.NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/.well-known/openid-configuration"})
    void issuerMayBePastedWithAnEnding(String ending) {
        TestDeployment.Host node =
                withOidc().set("tokens.oidc", issuer.url() + ending).start("one");
        assertThat(Rights.of(node, issuer.token(USER))).isEqualTo(Rights.USER);
    }

    @Test
    void plainMusterTokenWorksBesideAProviderWhateverItsRoleClaim() {
        TestDeployment.Host node = withOidc().set("tokens.role-claim", "none").start("one");

        assertThat(Rights.of(node, musterToken("--role", "operator"))).isEqualTo(Rights.OPERATOR);
        assertThat(Rights.of(
                        node, deployment.muster("token", "--user", "u").out().strip()))
                .isEqualTo(Rights.USER);
        assertThat(Rights.of(node, issuer.secretToken("{'sub':'u','aud':'other'}")))
                .isEqualTo(Rights.NONE);
    }

    @Test
    void refusalOfAPlainMusterTokenSaysWhichSettingsToPass() {
        TestDeployment.Host node = deployment
                .set("tokens.issuer", "https://id.example.org")
                .set("tokens.audience", "muster")
                .start("one");
        String plain = musterToken("--user", "u");
        Client client = node.dial().hello(plain, "phone");
        await().until(() -> client.closeCode() == 4001);

        assertThat(client.closeReason()).contains("muster token", "tokens.issuer", "tokens.audience");
        assertThat(new Http(node.api(), plain).get("/v1/users/u/profile").body())
                .contains("--set tokens.issuer=https://id.example.org --set tokens.audience=muster");
        assertThat(Rights.of(
                        node, deployment.muster("token", "--user", "u").out().strip()))
                .isEqualTo(Rights.USER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            none                     | 'role':'operator','none':'operator'             | USER
            realm_access.roles[]     | 'realm_access':{'roles':[7,'app','service']}    | SERVICE
            https://a.example/c.role | 'https://a.example/c':{'role':'support'}        | SUPPORT
            app.role                 | 'app':'operator','role':'operator'              | USER
            """)
    void roleIsTakenOnlyFromTheNamedClaim(String name, String claims, Rights rights) {
        TestDeployment.Host node = deployment
                .set("tokens.jwks", issuer.keysUrl())
                .set("tokens.role-claim", name)
                .start("one");
        assertThat(Rights.of(node, issuer.token("{'sub':'u'," + claims + "}"))).isEqualTo(rights);
    }

    @Test
    void listGivesNoRoleUnlessTheSettingSaysThatItIsOneAndTheLogSaysSoOnce() {
        TestDeployment.Host node = withOidc().set("tokens.role-claim", "groups").start("one");

        assertThat(Rights.of(node, issuer.token("{'sub':'u','aud':'muster','groups':['operator']}")))
                .isEqualTo(Rights.USER);
        assertThat(logs.take()).singleElement().asString().contains("groups[]");
    }

    @Test
    void keySetWarnsUntilItHasARoleClaimAndAnIssuer() {
        deployment.set("tokens.jwks", issuer.keysUrl());
        assertThat(warningsAtStart()).contains("tokens.role-claim", "tokens.issuer");
        deployment.set("tokens.role-claim", "role");
        assertThat(warningsAtStart()).contains("tokens.issuer").doesNotContain("tokens.role-claim");
        deployment.set("tokens.issuer", issuer.url());
        assertThat(warningsAtStart()).isEmpty();
        assertThat(issuer.requests).hasValue(0);
    }

    /** These addresses are never contacted: a node fetches keys only to check a token, and this test sends none. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://www.googleapis.com/service_accounts/v1/jwk/securetoken@system.gserviceaccount.com",
                "https://www.googleapis.com/robot/v1/metadata/jwk/securetoken%40system.gserviceaccount.com",
                "https://WWW.googleapis.com:443/oauth2/v3/certs",
                "https://login.microsoftonline.com/common/discovery/v2.0/keys",
                "https://login.microsoftonline.com/organizations/discovery/keys?appid=1",
                "https://appleid.apple.com/auth/keys"
            })
    void sharedKeySetWithNeitherIssuerNorAudienceStopsTheStart(String keys) {
        assertThatThrownBy(() -> deployment.set("tokens.jwks", keys).start("one"))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("tokens.issuer", "tokens.audience");
    }

    @Test
    void sharedKeySetWarnsUntilItHasBoth() {
        deployment
                .set("tokens.jwks", "https://www.googleapis.com/oauth2/v3/certs")
                .set("tokens.role-claim", "none");
        deployment.set("tokens.audience", "app");
        assertThat(warningsAtStart()).contains("tokens.issuer", "many tenants");
        deployment.set("tokens.audience", "").set("tokens.issuer", "https://accounts.google.com");
        assertThat(warningsAtStart()).contains("tokens.audience", "many tenants");
        deployment.set("tokens.audience", "app");
        assertThat(warningsAtStart()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "tokens.audience,''",
        "tokens.oidc,http://id.example.org",
        "tokens.oidc,http://127.0.0.1.example.org",
        "tokens.oidc,id.example.org",
        "tokens.oidc,https://id.example.org/?tenant=1",
        "tokens.jwks,keys.json",
        "tokens.issuer,https://other.example.org",
        "tokens.role-claim,[]"
    })
    void settingThatCannotGoWithAProviderIsNamed(String key, String value) {
        Map<String, String> good = Map.of("MUSTER_TOKENS_OIDC", issuer.url(), "MUSTER_TOKENS_AUDIENCE", "muster");
        assertThatThrownBy(() -> Settings.load(null, good, Map.of(key, value)))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(key + " must be");
    }

    @Test
    void nodeStartsWhileItsProviderIsDownAndAdmitsItsUsersOnceItIsBack() {
        issuer.down = true;
        TestDeployment.Host node = withOidc().start("one");

        assertThat(Rights.of(node, issuer.token(USER))).isEqualTo(Rights.TRY_LATER);
        assertThat(Rights.of(node, TestDeployment.token("u"))).isEqualTo(Rights.USER);
        assertThat(logs.take()).singleElement().asString().contains(issuer.url(), "503");

        issuer.down = false;
        await().until(() -> status(node, issuer.token(USER)) == 200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'issuer':'https://other.example.org','jwks_uri':'KEYS'} | https://other.example.org
            {'issuer':'ISSUER','jwks_uri':'file:///keys.json'}       | jwks_uri
            {'issuer':'ISSUER'}                                      | jwks_uri
            <html>Sign in</html>                                     | JSON
            """)
    void discoveryDocumentThatIsWrongAdmitsNobodyAndTheLogSaysWhy(String document, String cause) {
        issuer.document = Client.json(document).replace("ISSUER", issuer.url()).replace("KEYS", issuer.keysUrl());

        assertThat(status(withOidc().start("one"), issuer.token(USER))).isEqualTo(503);
        assertThat(logs.take()).singleElement().asString().contains(cause);
    }

    @Test
    void tokenWithAKnownKeyDoesNotWaitBehindAFetch() {
        TestDeployment.Host node =
                deployment.set("tokens.jwks", issuer.keysUrl()).start("one");
        assertThat(status(node, issuer.token(USER))).isEqualTo(200);
        JWK next = Issuer.newKey();
        issuer.publish(Issuer.RSA, next);
        issuer.stall();
        List<Client> waiting = IntStream.range(0, 20)
                .mapToObj(i -> node.dial().hello(issuer.token(next, "JWT", USER), "phone-" + i))
                .toList();
        await().until(() -> issuer.requests.get() == 2);

        assertThat(status(node, issuer.token(USER))).isEqualTo(200);

        // If that request had waited for the fetch to time out, the waiting clients would have been refused.
        issuer.answer();
        await().until(() -> waiting.stream().allMatch(client -> client.isWelcomed() || client.closeCode() != 0));
        assertThat(waiting).allMatch(Client::isWelcomed);
        assertThat(issuer.requests).hasValue(2);
    }

    @Test
    void knownKeysOutlastAnOutageAndARetiredOneIsDroppedWithNoTokenAsking() {
        TestDeployment.Host node = withOidc().set("tokens.refresh", "100ms").start("one");
        assertThat(status(node, issuer.token(USER))).isEqualTo(200);

        issuer.down = true;
        await().until(() -> !logs.take().isEmpty());
        assertThat(status(node, issuer.token(USER))).isEqualTo(200);

        issuer.publish(Issuer.EC);
        issuer.down = false;
        await().until(() -> status(node, issuer.token(USER)) == 401);
    }

    private TestDeployment withOidc() {
        return deployment.set("tokens.oidc", issuer.url()).set("tokens.audience", "muster");
    }

    private String warningsAtStart() {
        deployment.startNode("one").close();
        return String.join("\n", logs.take());
    }

    private static int status(TestDeployment.Host node, String token) {
        return new Http(node.api(), token).get("/v1/users/u/profile").status();
    }

    /** With the secret, and none of the node's settings. */
    private static String musterToken(String flag, String value) {
        return Cli.run(Map.of("MUSTER_SECRET", TestDeployment.SECRET), List.of("token", flag, value))
                .out()
                .strip();
    }
}
