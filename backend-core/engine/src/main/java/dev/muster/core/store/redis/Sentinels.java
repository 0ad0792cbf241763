package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.store.HostPort;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.output.GenericMapOutput;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Asks sentinels which server is the primary. */
final class Sentinels implements AutoCloseable {
    /** One sentinel's answer. Each failover raises the epoch, so the highest is the newest. */
    private record Answer(HostPort primary, long epoch) {}

    private final RedisAddress address;
    private final String name;
    private final ServerLinks<StatefulRedisConnection<String, String>> links;
    private @Nullable Answer believed;

    Sentinels(RedisClient client, RedisAddress address) {
        this.address = address;
        name = requireNonNull(address.primaryName());
        links = new ServerLinks<>(sentinel -> connect(client, sentinel.uri()));
    }

    /** Blocks. */
    static HostPort primary(RedisClient client, RedisAddress address) {
        try (Sentinels sentinels = new Sentinels(client, address)) {
            return Futures.join(sentinels.primary());
        }
    }

    /** Asks them all, because one that was cut off during a failover still names the old primary. */
    CompletableFuture<HostPort> primary() {
        List<CompletableFuture<Answer>> answers =
                address.servers().stream().map(this::ask).toList();
        return Futures.every(answers)
                .handle((all, someFailed) -> believe(answers).primary());
    }

    /**
     * Takes the answer with the highest epoch. An epoch lower than the last one counts only if a majority gives it,
     * which means that the sentinels were set up anew.
     */
    private synchronized Answer believe(List<CompletableFuture<Answer>> answers) {
        List<Answer> given = answers.stream()
                .filter(answer -> !answer.isCompletedExceptionally())
                .map(CompletableFuture::join)
                .toList();
        Answer latest = given.stream()
                .max(Comparator.comparingLong(Answer::epoch))
                .orElseGet(() -> mostTelling(answers).join());
        if (believed == null || latest.epoch() >= believed.epoch() || 2 * given.size() > answers.size()) {
            believed = latest;
        }
        return believed;
    }

    /** Picks the failure to report. A refusal is more useful than a sentinel that is down. */
    private static CompletableFuture<Answer> mostTelling(List<CompletableFuture<Answer>> failed) {
        return failed.stream()
                .filter(answer -> answer.handle((none, failure) -> Futures.cause(failure) instanceof Refusal)
                        .join())
                .findFirst()
                .orElse(failed.get(0));
    }

    /** During a failover only the second command gives the new address, and the first already has the new epoch. */
    private CompletableFuture<Answer> ask(HostPort sentinel) {
        RedisURI uri = RedisURI.builder(address.uri(sentinel)).withDatabase(0).build();
        return links.send(new Topology.Server(sentinel.toString(), uri, null, new BitSet()), link -> {
            CompletionStage<Map<String, Object>> state = link.async()
                    .dispatch(CommandType.SENTINEL, new GenericMapOutput<>(Utf8Codec.CODEC), about("master"));
            return link.async()
                    .dispatch(
                            CommandType.SENTINEL,
                            new ValueListOutput<>(Utf8Codec.CODEC),
                            about("get-master-addr-by-name"))
                    .thenCompose(named -> named.size() < 2
                            ? failedFuture(new Refusal(
                                    Refusal.Code.NOT_FOUND,
                                    "The sentinel at " + sentinel + " watches no primary called " + name + "."))
                            : state.thenApply(fields -> new Answer(
                                    new HostPort(named.get(0), Integer.parseInt(named.get(1))),
                                    Long.parseLong(String.valueOf(fields.get("config-epoch"))))));
        });
    }

    private CommandArgs<String, String> about(String question) {
        return new CommandArgs<>(Utf8Codec.CODEC).add(question).add(name);
    }

    /** A sentinel has its own users. Usually it needs no login, and otherwise it takes the same one as its servers. */
    private static CompletableFuture<StatefulRedisConnection<String, String>> connect(
            RedisClient client, RedisURI withPassword) {
        RedisURI anonymous = RedisURI.builder()
                .withHost(withPassword.getHost())
                .withPort(withPassword.getPort())
                .withSsl(withPassword)
                .withTimeout(RedisOptions.TIMEOUT)
                .build();
        return Handshake.open(client, anonymous)
                .exceptionallyCompose(failure -> RedisErrors.translate(failure) instanceof Refusal
                        ? Handshake.open(client, withPassword)
                        : failedFuture(failure));
    }

    @Override
    public void close() {
        links.close();
    }
}
