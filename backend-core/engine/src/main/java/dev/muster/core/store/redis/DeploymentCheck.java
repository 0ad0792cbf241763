package dev.muster.core.store.redis;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.store.HostPort;
import dev.muster.core.text.Json;
import io.lettuce.core.output.ValueOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks that a new connection leads to the deployment that this process first found. An address can come to lead
 * elsewhere at any time: a tunnel is repointed, a name changes, or another pod is given the IP address.
 *
 * <p>A server proves it by the deployment's stamp. In a cluster only one shard has that, so the others prove it by
 * naming a node, in {@code CLUSTER NODES}, that a proven server has named too. Node ids are random, so no two clusters
 * share one.
 */
final class DeploymentCheck {
    private static final Logger LOG = LoggerFactory.getLogger(DeploymentCheck.class);
    /** Longer than the wait between two reconnects. */
    private static final Duration REFUSAL_STANDS = ofSeconds(3);

    private static final Pattern NODE_ID = Pattern.compile("^\\w{40}(?= )", Pattern.MULTILINE);
    private static final Pattern MOVED = Pattern.compile("MOVED \\d+ (.+):(\\d+)");
    private static final int MAX_NODES_KNOWN = 10_000;

    /** How this process learnt which deployment to expect. That decides whether a Redis with no stamp is accepted. */
    enum Source {
        /**
         * An operator's attachment read the stamp here. If the stamp goes, nothing shows that this is the same Redis.
         */
        FOUND,
        /** An operator's attachment read the stamp in the durable store, and Redis has had none so far. */
        TOLD,
        /** This process is a node, which writes the stamp back to a Redis that has been emptied. */
        MEMBER
    }

    private record Refused(RuntimeException why, long atNanos) {}

    private final Keys keys;
    private final String store;
    private final boolean cluster;
    private final Function<HostPort, CompletableFuture<?>> visit;
    private final Set<String> knownNodes = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean visiting = new AtomicBoolean();
    private final CompletableFuture<Refusal> replaced = new CompletableFuture<>();
    private volatile @Nullable Deployment expected;
    private volatile Source source = Source.FOUND;
    private volatile @Nullable Refused refused;

    /** {@code visit} opens a connection to a server, which must give its own proof, and closes it. */
    DeploymentCheck(Keys keys, String store, boolean cluster, Function<HostPort, CompletableFuture<?>> visit) {
        this.keys = keys;
        this.store = store;
        this.cluster = cluster;
        this.visit = visit;
    }

    /**
     * Sets the deployment to expect. Only the first call counts, unless a later one comes from a node. Until then every
     * connection passes.
     */
    synchronized void expect(Deployment deployment, Source how) {
        if (expected == null || how == Source.MEMBER) {
            source = how;
            expected = deployment;
        } else if (source == Source.TOLD && expected.id().equals(deployment.id())) {
            source = how;
        }
    }

    /** Expects what another check of the same process does. */
    void expectAs(DeploymentCheck other) {
        Deployment deployment;
        Source how;
        synchronized (other) {
            deployment = other.expected;
            how = other.source;
        }
        if (deployment != null) {
            expect(deployment, how);
        }
    }

    boolean isOfCluster() {
        return cluster;
    }

    /** Completes if the address of a Redis that is no cluster is found to lead to another deployment. */
    CompletableFuture<Refusal> replaced() {
        return replaced;
    }

    /** Why the command connection is being refused, if it is. Its commands would otherwise only report a timeout. */
    Optional<RuntimeException> standingRefusal() {
        return Optional.ofNullable(refused)
                .filter(last -> System.nanoTime() - last.atNanos() < REFUSAL_STANDS.toNanos())
                .map(Refused::why);
    }

    CompletableFuture<Void> of(Channel channel, boolean forCommands) {
        CompletableFuture<Set<String>> nodes = cluster
                ? send(channel, CommandType.CLUSTER, "NODES")
                        .thenApply(text -> NODE_ID.matcher(requireNonNull(text))
                                .results()
                                .map(MatchResult::group)
                                .collect(Collectors.toSet()))
                : completedFuture(Set.of());
        return nodes.thenCompose(named -> prove(channel, named, forCommands).thenRun(() -> learn(named)));
    }

    private CompletableFuture<Void> prove(Channel channel, Set<String> nodes, boolean forCommands) {
        Deployment deployment = expected;
        if (deployment == null || isKnown(nodes)) {
            return Futures.done();
        }
        return send(channel, CommandType.GET, keys.deployment())
                .thenAccept(stamp -> check(deployment, stamp, forCommands))
                .exceptionallyCompose(failure -> RedisErrors.is(failure, "MOVED")
                        ? askTheShardOfTheStamp(failure, nodes, forCommands)
                        : failedFuture(failure));
    }

    private void check(Deployment deployment, @Nullable String stamp, boolean forCommands) {
        boolean isNode = source == Source.MEMBER;
        if (stamp != null) {
            try {
                deployment.checkSame(
                        isNode ? "this node" : "this attachment", Json.read(stamp, Deployment.class), store, stamp);
            } catch (Refusal another) {
                if (forCommands && !cluster) {
                    replaced.complete(another);
                }
                // A node reports the refusal as an outage, since its clients' requests are not at fault.
                throw refuse(isNode ? new Unavailable(Futures.message(another)) : another, forCommands);
            }
        } else if (source == Source.FOUND) {
            throw refuse(
                    new Unavailable(
                            store + " no longer holds the deployment " + deployment.label()
                                    + ". Either it was emptied and no node has restored it yet, or the address leads elsewhere."),
                    forCommands);
        }
    }

    /**
     * A cluster that was rebuilt behind the same address has only new node ids. If the shard that holds the stamp
     * passes, those ids are accepted.
     */
    private CompletableFuture<Void> askTheShardOfTheStamp(Throwable moved, Set<String> nodes, boolean forCommands) {
        Matcher owner = MOVED.matcher(Futures.message(moved));
        if (!owner.lookingAt() || !visiting.compareAndSet(false, true)) {
            return failedFuture(new Unavailable("A server of " + store + " has yet to prove its deployment."));
        }
        return Futures.attempt(() -> visit.apply(new HostPort(owner.group(1), Integer.parseInt(owner.group(2)))))
                .handle((visited, failure) -> {
                    visiting.set(false);
                    if (!isKnown(nodes)) {
                        throw refuse(
                                failure == null
                                        ? new Unavailable(
                                                "An address of " + store + " leads to a server of another cluster.")
                                        : RedisErrors.translate(failure),
                                forCommands);
                    }
                    return null;
                });
    }

    private RuntimeException refuse(RuntimeException why, boolean forCommands) {
        if (forCommands) {
            if (standingRefusal().isEmpty()) {
                LOG.warn("No command is sent to this server. {}", why.getMessage());
            }
            refused = new Refused(why, System.nanoTime());
        }
        return why;
    }

    private boolean isKnown(Set<String> nodes) {
        return nodes.stream().anyMatch(knownNodes::contains);
    }

    private void learn(Set<String> nodes) {
        knownNodes.addAll(nodes);
        if (knownNodes.size() > MAX_NODES_KNOWN) {
            knownNodes.retainAll(nodes);
        }
    }

    /** Writes a command straight to the channel, ahead of those that are waiting for the handshake. */
    static CompletableFuture<@Nullable String> send(Channel channel, CommandType type, String argument) {
        AsyncCommand<String, String, String> command = new AsyncCommand<>(new Command<>(
                type, new ValueOutput<>(Utf8Codec.CODEC), new CommandArgs<>(Utf8Codec.CODEC).addValue(argument)));
        channel.writeAndFlush(command).addListener(written -> {
            if (!written.isSuccess()) {
                command.completeExceptionally(written.cause());
            }
        });
        return command;
    }
}
