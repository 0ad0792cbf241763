package dev.muster.core.store.redis;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Refusal;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.internal.HostAndPort;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Redis.
 *
 * @param address {@code redis://[user:password@]host:port}, {@code rediss://…} for TLS, or just {@code host:port}
 * @param password used in place of one in the address, unless it is empty
 * @param trust the authorities that a server's certificate must lead to; null for the system's
 * @param addressMap where to reach each server that announces an address that this machine cannot reach, both as {@code host:port}
 */
public record RedisOptions(
        String address, String password, @Nullable TrustManagerFactory trust, Map<String, String> addressMap) {
    /** Up to 200,000 Lettuce allocates its queues whole, for every connection, and a cluster's client opens some at each refresh. */
    private static final int MAX_WAITING = 250_000;

    private static final Duration RECONNECT_AT_MOST_AFTER = ofSeconds(1);
    static final Duration TIMEOUT = ofSeconds(2);

    public static RedisOptions at(String address) {
        return new RedisOptions(address, "", null, Map.of());
    }

    /** The caller shuts them down. Every connection goes through the address map, including one that follows a redirect. */
    ClientResources resources() {
        return ClientResources.builder()
                .nettyCustomizer(new SharedFlushes())
                .reconnectDelay(Delay.exponential(ofMillis(20), RECONNECT_AT_MOST_AFTER, 2, TimeUnit.MILLISECONDS))
                .socketAddressResolver(MappingSocketAddressResolver.create((UnaryOperator<HostAndPort>) announced ->
                        Optional.ofNullable(addressMap.get(announced.getHostText() + ":" + announced.getPort()))
                                .map(HostAndPort::parse)
                                .orElse(announced)))
                .build();
    }

    ClientOptions client() {
        SslOptions.Builder tls = SslOptions.builder().jdkSslProvider();
        return ClientOptions.builder()
                .requestQueueSize(MAX_WAITING)
                .timeoutOptions(TimeoutOptions.enabled(TIMEOUT))
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(TIMEOUT)
                        .keepAlive(true)
                        .build())
                .sslOptions((trust == null ? tls : tls.trustManager(trust)).build())
                .maintNotificationsConfig(MaintNotificationsConfig.disabled())
                .build();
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

    /** Lettuce flushes after each command. This lets those that are sent together share one system call. */
    private static final class SharedFlushes implements NettyCustomizer {
        @Override
        public void afterChannelInitialized(Channel channel) {
            channel.pipeline()
                    .addFirst(new FlushConsolidationHandler(
                            FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true));
        }
    }
}
