package dev.muster.core.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.muster.core.local.Ports;
import dev.muster.core.model.UserId;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TokenVerifierTest {
    private static final String ISSUER = "https://id.example.org";

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final AtomicReference<JWKSet> published = new AtomicReference<>(new JWKSet());

    @Test
    void tokensThatAreNotThisDeploymentsAreRefusedByTheApiAndTheSocket() throws JOSEException {
        TestDeployment.Host node = deployment.start("one");
        JWSSigner secret = new MACSigner(TestDeployment.SECRET);
        assertThat(isAccepted(node, sign(JWSAlgorithm.HS256, null, secret, claims())))
                .isTrue();

        Map<String, String> refused = Map.of(
                "expired",
                        sign(
                                JWSAlgorithm.HS256,
                                null,
                                secret,
                                claims().claim("exp", Instant.now().getEpochSecond() - 1)),
                "no exp", sign(JWSAlgorithm.HS256, null, secret, claims().claim("exp", null)),
                "not yet valid",
                        sign(
                                JWSAlgorithm.HS256,
                                null,
                                secret,
                                claims().claim("nbf", Instant.now().getEpochSecond() + 600)),
                "unsigned", new PlainJWT(claims().build()).serialize(),
                "another algorithm",
                        sign(
                                JWSAlgorithm.HS512,
                                null,
                                new MACSigner(Arrays.copyOf(TestDeployment.SECRET.getBytes(UTF_8), 64)),
                                claims()),
                "a public key that nobody published", sign(ec("a"), claims()),
                "another key", sign(JWSAlgorithm.HS256, null, new MACSigner(TestDeployment.SECRET + "!"), claims()),
                "no subject", sign(JWSAlgorithm.HS256, null, secret, claims().subject(null)));
        refused.forEach(
                (why, token) -> assertThat(isAccepted(node, token)).as(why).isFalse());
    }

    @Test
    void socketClosesWith4001WhenItsTokenExpires() {
        Client client = deployment
                .start("one")
                .dial()
                .hello(TestDeployment.SIGNER.forUser(new UserId("u"), ofSeconds(3)), "phone");
        await().until(() -> client.closeCode() == 4001);
        assertThat(client.closeReason()).contains("expired");
    }

    @Test
    void publishedKeysOfBothKindsSignTokensForThisIssuerAndAudience() throws JOSEException, IOException {
        RSAKey rsa = new RSAKeyGenerator(2048).keyID("r").generate();
        ECKey ec = ec("e");
        published.set(new JWKSet(List.of(rsa, ec)));
        TestDeployment.Host node = startWithKeys();

        assertThat(isAccepted(node, sign(JWSAlgorithm.RS256, "r", new RSASSASigner(rsa), claims())))
                .isTrue();
        assertThat(isAccepted(node, sign(ec, claims().audience(List.of("another", "muster")))))
                .isTrue();
        assertThat(isAccepted(node, sign(ec, claims().issuer("https://other.example.org"))))
                .isFalse();
        assertThat(isAccepted(node, sign(ec, claims().audience("another")))).isFalse();
        assertThat(isAccepted(node, sign(ec, claims().claim("aud", null)))).isFalse();
        assertThat(isAccepted(node, sign(ec("e"), claims()))).isFalse();
        assertThat(isAccepted(
                        node,
                        sign(
                                JWSAlgorithm.HS256,
                                "r",
                                new MACSigner(rsa.toPublicKey().getEncoded()),
                                claims())))
                .as("the public key used as a secret")
                .isFalse();
    }

    @Test
    void rotatedKeyIsFetchedAndTheRetiredOneIsThenRefused() throws JOSEException, IOException {
        ECKey old = ec("old");
        ECKey next = ec("next");
        published.set(new JWKSet(old));
        TestDeployment.Host node = startWithKeys();
        assertThat(isAccepted(node, sign(old, claims()))).isTrue();

        published.set(new JWKSet(next));
        await().until(() -> new Http(node.api(), sign(next, claims()))
                        .get("/v1/users/u/profile")
                        .status()
                == 200);
        assertThat(isAccepted(node, sign(next, claims()))).isTrue();
        assertThat(isAccepted(node, sign(old, claims()))).isFalse();
    }

    @Test
    void keysThatCannotBeFetchedMeanTryLaterRatherThanABadToken() throws JOSEException {
        TestDeployment.Host node = deployment
                .set("tokens.jwks", "http://127.0.0.1:" + Ports.free() + "/keys")
                .start("one");
        String token = sign(ec("e"), claims());

        for (int i = 0; i < 4; i++) {
            assertThat(new Http(node.api(), token).get("/v1/users/u/profile").status())
                    .isEqualTo(503);
        }
        Client client = node.dial().hello(token, "phone");
        await().until(() -> client.closeCode() != 0);
        assertThat(client.closeCode()).isEqualTo(1013);
    }

    private TestDeployment.Host startWithKeys() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/keys", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(published.get().toString().getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        deployment.own(() -> server.stop(0));
        return deployment
                .set("tokens.jwks", "http://127.0.0.1:" + server.getAddress().getPort() + "/keys")
                .set("tokens.issuer", ISSUER)
                .set("tokens.audience", "muster")
                .start("one");
    }

    /** The API and the socket must agree. */
    private static boolean isAccepted(TestDeployment.Host node, String token) {
        int status = new Http(node.api(), token).get("/v1/users/u/profile").status();
        Client client = node.dial().hello(token, UUID.randomUUID().toString());
        await().until(() -> client.isWelcomed() || client.closeCode() != 0);
        assertThat(status + " " + client.closeCode()).isIn("200 0", "401 4001");
        return status == 200;
    }

    private static JWTClaimsSet.Builder claims() {
        return new JWTClaimsSet.Builder()
                .subject("u")
                .issuer(ISSUER)
                .audience("muster")
                .claim("exp", Instant.now().getEpochSecond() + 3600);
    }

    private static ECKey ec(String id) throws JOSEException {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    private static String sign(ECKey key, JWTClaimsSet.Builder claims) throws JOSEException {
        return sign(JWSAlgorithm.ES256, key.getKeyID(), new ECDSASigner(key), claims);
    }

    private static String sign(JWSAlgorithm algorithm, String keyId, JWSSigner signer, JWTClaimsSet.Builder claims)
            throws JOSEException {
        SignedJWT token =
                new SignedJWT(new JWSHeader.Builder(algorithm).keyID(keyId).build(), claims.build());
        token.sign(signer);
        return token.serialize();
    }
}
