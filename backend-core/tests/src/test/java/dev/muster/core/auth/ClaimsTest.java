package dev.muster.core.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How roles, scopes and token types are interpreted, both in a provider's tokens and in those signed with the secret.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClaimsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final Issuer issuer = deployment.own(new Issuer(""));
    private final TestDeployment.Host node =
            deployment.set("tokens.jwks", issuer.keysUrl()).start("one");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'role':'operator'                       | OPERATOR
            'role':'support'                        | SUPPORT
            'role':'service'                        | SERVICE
            'role':'authenticated'                  | USER
            'role':'Operator'                       | USER
            'role':''                               | USER
            'role':['user']                         | USER
            'role':['operator']                     | USER
            'role':{'name':'operator'}              | USER
            'role':7                                | USER
            'role':null                             | USER
            'scope':'track'                         | TRACKING
            'scope':'openid track'                  | TRACKING
            'scope':'track,openid'                  | TRACKING
            'scope':['track']                       | TRACKING
            'scope':[7,null,'openid track']         | TRACKING
            'scp':'openid track'                    | TRACKING
            'scp':['openid','track']                | TRACKING
            'scope':'openid','scp':'track'          | TRACKING
            'scope':'track','role':'operator'       | TRACKING
            'scp':['track'],'role':'authenticated'  | TRACKING
            'scope':'openid tracking read:track'    | USER
            """)
    void claimsGiveTheseRights(String claims, Rights rights) {
        String all = "{'sub':'u'," + claims + "}";
        assertThat(Rights.of(node, issuer.token(all))).isEqualTo(rights);
        assertThat(Rights.of(node, issuer.secretToken(all))).isEqualTo(rights);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'role':'king'}", "{'role':'operator','scope':'track'}"})
    void tokenThatNamesNoUserAndHasNoRoleIsRefused(String claims) {
        assertThat(Rights.of(node, issuer.token(claims))).isEqualTo(Rights.NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"JWT", "jwt", "application/jwt", "at+jwt", "at+JWT", "application/at+jwt"})
    void accessTokensTypeMayBeSpeltInAnyOfItsWays(String type) {
        assertThat(Rights.of(node, issuer.token(Issuer.RSA, type, "{'sub':'u'}")))
                .isEqualTo(Rights.USER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"logout+jwt", "application/secevent+jwt"})
    void tokenOfAnotherTypeIsRefusedForThat(String type) {
        Http.Answer answer =
                new Http(node.api(), issuer.token(Issuer.RSA, type, "{'sub':'u'}")).get("/v1/users/u/profile");
        assertThat(answer.status()).isEqualTo(401);
        assertThat(answer.body()).contains("typ that");
    }
}
