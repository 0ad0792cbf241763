package dev.muster.core.auth;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.muster.core.testing.Checkout;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs the settings of each recipe in the manual, with the provider moved to loopback, on tokens of that provider's shape. */
class LoginRecipesTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private Issuer issuer;
    private TestDeployment.Host node;

    @Test
    void auth0() throws IOException {
        follow("Auth0");
        String user =
                "{'sub':'auth0|5f7c','aud':['https://muster.example.com','https://example.eu.auth0.com/userinfo'],"
                        + "'azp':'app','scope':'openid profile'";

        assertThat(rights(user + ",'role':'operator','permissions':['operator']}"))
                .isEqualTo(Rights.USER);
        assertThat(Rights.of(node, issuer.token(Issuer.RSA, "at+jwt", user + ",'client_id':'app','jti':'1'}")))
                .isEqualTo(Rights.USER);
        assertThat(rights(user + ",'https://muster.example.com/role':'support'}"))
                .isEqualTo(Rights.SUPPORT);
        assertThat(rights("{'sub':'auth0|5f7c','aud':'app'}")).as("an ID token").isEqualTo(Rights.NONE);
    }

    @Test
    void keycloak() throws IOException {
        follow("Keycloak");
        String user = "{'sub':'6b1e','typ':'Bearer','azp':'app','scope':'openid email profile',"
                + "'realm_access':{'roles':['offline_access','operator']},";

        assertThat(rights(user + "'aud':['muster','account'],'resource_access':{'account':{'roles':['operator']}}}"))
                .isEqualTo(Rights.USER);
        assertThat(rights(user + "'aud':'muster','resource_access':{'muster':{'roles':['support','operator']}}}"))
                .isEqualTo(Rights.OPERATOR);
        assertThat(rights(user + "'aud':'account'}"))
                .as("without the audience mapper")
                .isEqualTo(Rights.NONE);
    }

    @Test
    void firebase() throws IOException {
        follow("Firebase");
        String user = "{'sub':'Xk89','user_id':'Xk89','auth_time':1,'firebase':{'sign_in_provider':'password'},";

        assertThat(rights(user + "'aud':'example-app','role':'operator'}")).isEqualTo(Rights.USER);
        assertThat(rights(user + "'aud':'example-app','muster_role':'operator'}"))
                .isEqualTo(Rights.OPERATOR);
        assertThat(rights(user + "'aud':'other-app','iss':'https://securetoken.google.com/other-app'}"))
                .as("another project's, signed with the same key")
                .isEqualTo(Rights.NONE);
    }

    @Test
    void supabase() throws IOException {
        follow("Supabase");
        String user = "{'sub':'123e','aud':'authenticated','role':'authenticated','aal':'aal1','is_anonymous':false,";

        assertThat(Rights.of(node, issuer.token(Issuer.EC, "JWT", user + "'user_metadata':{'muster_role':'service'}}")))
                .isEqualTo(Rights.USER);
        assertThat(Rights.of(node, issuer.token(Issuer.EC, "JWT", user + "'app_metadata':{'muster_role':'service'}}")))
                .isEqualTo(Rights.SERVICE);
    }

    @Test
    void supabasesLegacySecretAdmitsItsUsersAndNeitherOfItsApiKeys() {
        issuer = deployment.own(new Issuer("/auth/v1"));
        node = deployment.start("one");

        assertThat(Rights.of(node, issuer.secretToken("{'sub':'123e','aud':'authenticated','role':'authenticated'}")))
                .isEqualTo(Rights.USER);
        assertThat(Rights.of(node, issuer.secretToken("{'iss':'supabase','ref':'example','role':'anon'}")))
                .isEqualTo(Rights.NONE);
        assertThat(Rights.of(node, issuer.secretToken("{'iss':'supabase','ref':'example','role':'service_role'}")))
                .isEqualTo(Rights.NONE);
    }

    @Test
    void cognito() throws IOException {
        follow("Cognito");
        String access = "{'sub':'aaaa','token_use':'access','scope':'aws.cognito.signin.user.admin','username':'ada',";

        assertThat(Rights.of(node, issuer.token(Issuer.RSA, null, access + "'client_id':'1example23456789'}")))
                .isEqualTo(Rights.USER);
        assertThat(rights("{'sub':'aaaa','token_use':'id','aud':'1example23456789','cognito:groups':['admin']}"))
                .isEqualTo(Rights.USER);
        assertThat(rights(access + "'client_id':'1example23456789','cognito:groups':['admin','support']}"))
                .isEqualTo(Rights.SUPPORT);
        assertThat(rights(access + "'client_id':'another'}")).isEqualTo(Rights.NONE);
        assertThat(rights(access + "'client_id':'1example23456789','aud':'https://other.example.com'}"))
                .as("bound to another API")
                .isEqualTo(Rights.NONE);
    }

    private Rights rights(String claims) {
        return Rights.of(node, issuer.token(claims));
    }

    private void follow(String provider) throws IOException {
        Config recipe = ConfigFactory.parseString(Pattern.compile("(?s)### " + provider + "\\R.*?```hocon(.*?)```")
                .matcher(Files.readString(Checkout.DOCS.resolve("login.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        issuer = deployment.own(
                new Issuer(URI.create(recipe.getString("tokens.oidc")).getPath()));
        recipe.entrySet()
                .forEach(setting ->
                        deployment.set(setting.getKey(), setting.getValue().unwrapped()));
        node = deployment.set("tokens.oidc", issuer.url()).start("one");
    }
}
