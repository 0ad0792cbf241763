package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.KeyFamilies;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.direct.ShardProbe;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks every server for {@code INFO} and its slow log, and each primary of a cluster which slots it is moving. */
record RedisProbe(
        Keys keys,
        Topology topology,
        ServerLinks<StatefulRedisConnection<String, String>> links,
        int database,
        Traffic traffic)
        implements ShardProbe {
    private static final int SLOW_LOG_ENTRIES = 10;

    /** What one server said; {@code info} is null if it said nothing. */
    private record Answer(
            Topology.Server server,
            @Nullable InfoReply info,
            Duration latency,
            @Nullable List<ShardsView.SlowCommand> slowLog,
            int migrating,
            @Nullable RuntimeException problem) {}

    @Override
    public CompletableFuture<ShardsView> probe() {
        return Futures.each(topology.servers(), this::ask)
                .thenCompose(answers -> {
                    if (topology.isCluster()) {
                        return completedFuture(answers);
                    }
                    return Futures.each(replicasOf(answers.get(0)), this::ask)
                            .thenApply(replicas -> Stream.concat(answers.stream(), replicas.stream())
                                    .toList());
                })
                .thenApply(this::view);
    }

    @Override
    public CompletableFuture<KeyFamilies> sampleKeys(String address, List<NodeId> nodes) {
        return topology.servers().stream()
                .filter(server -> server.address().equals(address))
                .findFirst()
                .map(server -> new KeySampler(keys, links, server).sample(nodes))
                .orElseGet(() -> failedFuture(
                        new Refusal(Refusal.Code.NOT_FOUND, "The live store has no primary at " + address + ".")));
    }

    @Override
    public OptionalLong commandsSent() {
        return OptionalLong.of(traffic.commands());
    }

    @Override
    public List<String> brokers() {
        return topology.primaries().stream().map(Topology.Server::address).toList();
    }

    @Override
    public Optional<String> brokerOf(String channel) {
        return topology.ownerOf(Keys.slot(keys.channel(database, channel))).map(Topology.Server::address);
    }

    /** Outside a cluster only the primary knows its replicas. */
    private static List<Topology.Server> replicasOf(Answer primary) {
        Set<String> addresses =
                primary.info() == null ? Set.of() : primary.info().replicaLags().keySet();
        return addresses.stream()
                .map(address -> {
                    int colon = address.lastIndexOf(':');
                    RedisURI uri = RedisURI.builder(primary.server().uri())
                            .withHost(address.substring(0, colon))
                            .withPort(Integer.parseInt(address.substring(colon + 1)))
                            .build();
                    return new Topology.Server(address, uri, primary.server().address(), new BitSet());
                })
                .toList();
    }

    private CompletableFuture<Answer> ask(Topology.Server server) {
        return links.send(server, link -> {
                    long sent = System.nanoTime();
                    return link.async()
                            .info()
                            .thenApply(text -> new Answer(
                                    server,
                                    InfoReply.parse(text),
                                    Duration.ofNanos(System.nanoTime() - sent),
                                    null,
                                    0,
                                    null));
                })
                .thenCompose(first -> migrating(server)
                        .thenCompose(slots -> links.send(
                                        server, link -> link.async().slowlogGet(SLOW_LOG_ENTRIES))
                                .handle((entries, failure) -> failure == null
                                        ? new Answer(
                                                server, first.info(), first.latency(), slowLog(entries), slots, null)
                                        : new Answer(
                                                server,
                                                first.info(),
                                                first.latency(),
                                                null,
                                                slots,
                                                RedisErrors.translate(failure)))))
                .exceptionally(
                        failure -> new Answer(server, null, Duration.ZERO, null, 0, RedisErrors.translate(failure)));
    }

    /** A server lists the slots that it is handing over, as {@code [slot->-id]}, only on its own line. */
    private CompletableFuture<Integer> migrating(Topology.Server server) {
        if (!topology.isCluster() || server.slots().isEmpty()) {
            return completedFuture(0);
        }
        return links.send(server, link -> link.async().clusterNodes())
                .thenApply(nodes -> nodes.split("->-", -1).length - 1);
    }

    private static List<ShardsView.SlowCommand> slowLog(List<Object> entries) {
        return new ScriptReply(entries)
                .lists().stream()
                        .map(entry -> new ShardsView.SlowCommand(
                                Instant.ofEpochSecond(entry.number(1)),
                                Duration.of(entry.number(2), ChronoUnit.MICROS),
                                name(entry.list(3))))
                        .toList();
    }

    /** A script is sent by its digest. The first time it is sent as text, which the slow log cuts short, so that has no name. */
    private static String name(ScriptReply words) {
        String command = words.text(0).toUpperCase(Locale.ROOT);
        return command.startsWith("EVALSHA") && words.has(1)
                ? command
                        + Script.nameOf(words.text(1))
                                .map(script -> " " + script)
                                .orElse("")
                : command;
    }

    private ShardsView view(List<Answer> answers) {
        if (answers.stream().allMatch(answer -> answer.problem() instanceof Unavailable && answer.info() == null)) {
            throw requireNonNull(answers.get(0).problem());
        }
        List<ShardsView.Shard> shards = answers.stream()
                .filter(answer -> answer.server().primary() == null)
                .sorted(Comparator.comparing(answer -> answer.server().slots().nextSetBit(0), Integer::compareUnsigned))
                .map(primary -> shard(primary, answers))
                .toList();
        return new ShardsView(topology.isCluster() ? ShardsView.Kind.REDIS_CLUSTER : ShardsView.Kind.REDIS, shards);
    }

    private ShardsView.Shard shard(Answer primary, List<Answer> all) {
        Map<String, Long> lags =
                primary.info() == null ? Map.of() : primary.info().replicaLags();
        List<ShardsView.Server> replicas = all.stream()
                .filter(answer ->
                        primary.server().address().equals(answer.server().primary()))
                .map(replica -> server(replica, lags.get(replica.server().address())))
                .toList();
        return new ShardsView.Shard(
                SlotRange.of(primary.server().slots()), primary.migrating(), server(primary, null), replicas);
    }

    private ShardsView.Server server(Answer answer, @Nullable Long lagBytes) {
        InfoReply info = answer.info();
        String problem = answer.problem() == null ? null : answer.problem().getMessage();
        if (info == null) {
            return new ShardsView.Server(answer.server().address(), null, problem, answer.problem() instanceof Refusal);
        }
        Long ops = info.number("instantaneous_ops_per_sec");
        ShardsView.Figures figures = new ShardsView.Figures(
                info.version(),
                ops == null ? null : ops.doubleValue(),
                info.number("used_memory"),
                Objects.equals(info.number("maxmemory"), 0L) ? null : info.number("maxmemory"),
                info.part("db" + database, "keys").map(Long::parseLong).orElse(0L),
                info.part("db" + database, "expires").map(Long::parseLong).orElse(0L),
                requireNonNullElse(info.number("expired_keys"), 0L),
                info.number("connected_clients"),
                info.number("pubsubshard_channels"),
                lagBytes,
                answer.latency(),
                answer.slowLog(),
                info.eviction());
        return info.isFull()
                ? new ShardsView.Server(answer.server().address(), figures, ShardsView.Server.FULL, false)
                : new ShardsView.Server(
                        answer.server().address(), figures, problem, answer.problem() instanceof Refusal);
    }
}
