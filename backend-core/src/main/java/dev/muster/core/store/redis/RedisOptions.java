package dev.muster.core.store.redis;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Refusal;
import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Redis.
 *
 * @param address {@code redis://[user:password@]host:port}, {@code rediss://…} for TLS, or just {@code host:port}
 * @param password used in place of one in the address, unless it is empty
 * @param trust the authorities that a server's certificate must lead to; null for the system's
 */
public record RedisOptions(
        String address, String password, @Nullable TrustManagerFactory trust) {
    static final Duration TIMEOUT = ofSeconds(2);

    public static RedisOptions at(String address) {
        return new RedisOptions(address, "", null);
    }

    RedisURI uri() {
        try {
            URI parsed = new URI(address.contains("://") ? address : "redis://" + address).parseServerAuthority();
            RedisURI uri = RedisURI.create(parsed);
            requireNonNull(uri.getHost());
            uri.setTimeout(TIMEOUT);
            if (password.isEmpty()) {
                return uri;
            }
            String user = requireNonNullElse(parsed.getUserInfo(), "").replaceFirst(":.*", "");
            return RedisURI.builder(uri)
                    .withAuthentication(user.isEmpty() ? "default" : user, password)
                    .build();
        } catch (URISyntaxException | RuntimeException e) {
            // The parser's own message would repeat the address, and with it any password.
            throw Refusal.badInput(
                    "Redis's address is written redis://HOST:PORT, or rediss://USER:PASSWORD@HOST:PORT.");
        }
    }

    /** Gives no password. */
    @Override
    public String toString() {
        return Topology.address(uri());
    }
}
