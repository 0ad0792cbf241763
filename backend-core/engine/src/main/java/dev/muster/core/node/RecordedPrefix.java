package dev.muster.core.node;

import static java.util.stream.Collectors.joining;

import dev.muster.core.archive.Archive;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The durable store's record of {@code redis.prefix}. Under a different prefix Redis looks empty. Without this record a
 * node would start a second fleet there, and an erasure would find nothing and report success. Its methods block.
 */
record RecordedPrefix(DurableStore durable, String given) {
    private static final String SETTING = "redis.prefix";

    /** Refuses if this process was given another prefix than the recorded one. Only a node may change it. */
    void check() {
        String recorded = read();
        if (!recorded.equals(given)) {
            throw mismatch(recorded, "Give it the nodes' value.");
        }
    }

    /**
     * Stamps the stores, and records the prefix. For a new deployment the prefix is recorded first, so that no process
     * finds the deployment without it.
     *
     * @param onChange is called with the deployment and its recorded prefix if that differs from the given one. It
     *     throws to refuse the change
     */
    Stores stamp(Supplier<Stores> stamping, BiConsumer<Deployment, String> onChange) {
        Optional<Deployment> own = Futures.join(durable.stamp().read());
        String recorded = read();
        if (recorded.equals(given)) {
            return stamping.get();
        }
        if (own.isEmpty()) {
            write();
            return stamping.get();
        }
        onChange.accept(own.get(), recorded);
        Stores stores = stamping.get();
        write();
        return stores;
    }

    /** A node may change the prefix if none runs under the recorded one. */
    void checkChange(Deployment own, String recorded, LiveStore live, Function<String, LiveStore> under) {
        List<NodeId> living = livingUnder(own, recorded, under);
        if (!living.isEmpty()) {
            throw mismatch(
                    recorded,
                    "To change it, first stop every node. Still running: "
                            + living.stream().map(NodeId::name).collect(joining(", ")) + ".");
        }
        Optional<String> key = Futures.join(live.anyUserKey());
        if (key.isPresent() && Futures.join(live.stamp().read()).isEmpty()) {
            throw Stamps.keysOfAnotherProgram(live, key.get());
        }
    }

    private List<NodeId> livingUnder(Deployment own, String recorded, Function<String, LiveStore> under) {
        try (LiveStore before = under.apply(recorded)) {
            boolean isOwn = Futures.join(before.stamp().read())
                    .filter(found -> found.id().equals(own.id()))
                    .isPresent();
            return isOwn ? Futures.join(before.registry().memberList()).living() : List.of();
        } catch (Refusal refusal) {
            throw refusal.code() == Refusal.Code.FORBIDDEN
                    ? mismatch(
                            recorded,
                            "To change it, a node must see that none runs under the old one: for one start, add %R~"
                                    + recorded + "muster:* to its ACL. " + refusal.getMessage())
                    : refusal;
        }
    }

    private void write() {
        Futures.join(durable.archive()
                .put(Archive.Series.SETTINGS, new Archive.Entry(Instant.EPOCH, SETTING, Json.write(given))));
    }

    /** A deployment with no record has no prefix. */
    private String read() {
        return Futures.join(durable.archive()
                        .read(Archive.Series.SETTINGS, Instant.EPOCH, Instant.EPOCH, Integer.MAX_VALUE))
                .stream()
                .filter(entry -> entry.id().equals(SETTING))
                .map(entry -> entry.as(String.class))
                .findFirst()
                .orElse("");
    }

    private Refusal mismatch(String recorded, String advice) {
        return new Refusal(
                Refusal.Code.CONFLICT,
                "This deployment's " + SETTING + " is \"" + recorded + "\", but this process was given \"" + given
                        + "\". " + advice);
    }
}
