package dev.muster.core.store.redis;

import dev.muster.core.model.SlotRange;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.resource.ClientResources;
import java.util.BitSet;
import java.util.List;

final class SingleTopology implements Topology {
    private final RedisClient client;
    private final StatefulRedisConnection<String, String> connection;
    private final List<Server> servers;

    SingleTopology(ClientResources resources, RedisURI uri, ClientOptions options, Meter meter) {
        client = RedisClient.create(resources, uri);
        client.setOptions(options);
        client.addListener(meter);
        connection = client.connect(Utf8.CODEC);
        BitSet slots = new BitSet();
        slots.set(0, SlotRange.COUNT);
        servers = List.of(new Server(Topology.address(uri), uri, null, slots));
    }

    @Override
    public boolean isCluster() {
        return false;
    }

    @Override
    public RedisClusterAsyncCommands<String, String> commands() {
        return connection.async();
    }

    @Override
    public List<Server> servers() {
        return servers;
    }

    @Override
    public void close() {
        RedisStore.shutDown(client);
    }
}
