package dev.muster.core.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import java.util.UUID;

/** What a node lets a token do, found by trying the API and the socket. */
enum Rights {
    NONE,
    TRY_LATER,
    TRACKING,
    USER,
    SERVICE,
    SUPPORT,
    OPERATOR;

    static Rights of(TestDeployment.Host node, String token) {
        Rights rights = overHttp(new Http(node.api(), token));
        Client client = node.dial().hello(token, UUID.randomUUID().toString());
        await().until(() -> client.isWelcomed() || client.closeCode() != 0);
        assertThat(client.closeCode())
                .as("the socket's close for %s", rights)
                .isEqualTo(rights == USER ? 0 : rights == TRY_LATER ? 1013 : 4001);
        client.socket().close();
        return rights;
    }

    private static Rights overHttp(Http http) {
        int tracking = http.get("/v1/track/osmand").status();
        if (tracking != 200 && tracking != 403) {
            assertThat(tracking).isIn(401, 503);
            return tracking == 401 ? NONE : TRY_LATER;
        }
        boolean app = http.get("/v1/users/somebody/presence").status() == 200;
        if (tracking == 200) {
            return app ? USER : TRACKING;
        } else if (app) {
            return SERVICE;
        }
        assertThat(http.get("/v1/ops/deployment").status()).isEqualTo(200);
        return http.send("PATCH", "/v1/ops/sweeps/none", "{}").status() == 403 ? SUPPORT : OPERATOR;
    }
}
