package dev.muster.core.store.cassandra;

import dev.muster.core.model.Refusal;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Cassandra.
 *
 * @param address {@code host:port} of any one server
 * @param replication the keyspace's replication map, used only when a node creates it
 * @param username empty for a cluster that asks for none
 * @param tls null for plain connections
 */
public record CassandraOptions(
        String address,
        String keyspace,
        Map<String, String> replication,
        String username,
        String password,
        @Nullable SSLContext tls) {
    private static final int DEFAULT_PORT = 9042;

    InetSocketAddress contactPoint() {
        try {
            URI uri = new URI("cql://" + address).parseServerAuthority();
            return new InetSocketAddress(uri.getHost(), uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort());
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw Refusal.badInput("Cassandra's address is written HOST:PORT, such as 10.0.0.5:9042.");
        }
    }

    /** Gives no password. */
    @Override
    public String toString() {
        return "Cassandra at " + address;
    }
}
