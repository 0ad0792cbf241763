package dev.muster.core.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.JWKGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.sun.net.httpserver.HttpServer;
import dev.muster.core.loop.Futures;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A login provider on loopback, with a discovery document and a key set. Claims are written as for {@link Client#json}. */
final class Issuer implements AutoCloseable {
    static final JWK RSA = generate(new RSAKeyGenerator(2048));
    static final JWK EC = newKey();

    final AtomicInteger requests = new AtomicInteger();
    volatile String document;
    volatile boolean down;

    private final HttpServer server;
    private final String path;
    private volatile JWKSet published = new JWKSet(List.of(RSA, EC));
    private volatile CompletableFuture<Void> mayAnswer = Futures.done();

    Issuer(String path) {
        this.path = path;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        document = Client.json("{'issuer':%s,'jwks_uri':%s}", url(), keysUrl());
        serve(path.replaceFirst("/$", "") + "/.well-known/openid-configuration", () -> document);
        serve("/keys", () -> published.toString());
        server.start();
    }

    static JWK newKey() {
        return generate(new ECKeyGenerator(Curve.P_256));
    }

    String url() {
        return origin() + path;
    }

    String keysUrl() {
        return origin() + "/keys";
    }

    void publish(JWK... keys) {
        published = new JWKSet(List.of(keys));
    }

    /** Accepts requests, but holds back the responses until {@link #answer} is called. */
    void stall() {
        mayAnswer = new CompletableFuture<>();
    }

    void answer() {
        mayAnswer.complete(null);
    }

    String token(String claims) {
        return token(RSA, "JWT", claims);
    }

    /** Returns a signed token, with defaults for {@code iss}, {@code iat} and {@code exp}. The type may be null. */
    String token(JWK key, String type, String claims) {
        try {
            return sign(
                    new DefaultJWSSignerFactory().createJWSSigner(key),
                    Client.json(
                            "{'alg':%s,'kid':%s,'typ':%s}",
                            key instanceof RSAKey ? "RS256" : "ES256", key.getKeyID(), type),
                    claims,
                    url());
        } catch (JOSEException | ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** As {@link #token}, but signed with the nodes' secret. */
    String secretToken(String claims) {
        try {
            return sign(
                    new MACSigner(TestDeployment.SECRET), Client.json("{'alg':'HS256','typ':'JWT'}"), claims, url());
        } catch (JOSEException | ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @Override
    public void close() {
        answer();
        server.stop(0);
    }

    private String origin() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void serve(String at, Supplier<String> body) {
        server.createContext(at, exchange -> {
            requests.incrementAndGet();
            mayAnswer.join();
            exchange.sendResponseHeaders(down ? 503 : 200, 0);
            exchange.getResponseBody().write(body.get().getBytes(UTF_8));
            exchange.close();
        });
    }

    private static String sign(JWSSigner signer, String header, String claims, String issuer)
            throws JOSEException, ParseException {
        long now = Instant.now().getEpochSecond();
        Map<String, Object> all =
                JSONObjectUtils.parse(Client.json("{'iss':%s,'iat':%s,'exp':%s}", issuer, now, now + 3600));
        all.putAll(JSONObjectUtils.parse(Client.json(claims)));
        JWSObject token = new JWSObject(JWSHeader.parse(header), new Payload(all));
        token.sign(signer);
        return token.serialize();
    }

    private static JWK generate(JWKGenerator<? extends JWK> generator) {
        try {
            return generator.keyID(UUID.randomUUID().toString()).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }
}
