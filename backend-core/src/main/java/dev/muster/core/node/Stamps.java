package dev.muster.core.node;

import dev.muster.core.model.Deployment;
import dev.muster.core.model.Refusal;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Keeps the stores of two deployments apart, and a later format away from this build. */
final class Stamps {
    private Stamps() {}

    /** Stamps whichever store has none. The durable store's stamp is the original. */
    static CompletableFuture<Deployment> establish(LiveStore live, DurableStore durable, String name) {
        // The live store is read first, because another node that is starting writes it last.
        return live.stamp()
                .read()
                .thenCompose(inLive -> durable.stamp().read().thenCompose(inDurable -> {
                    inLive.ifPresent(stamp -> checkFormat(stamp, live.description()));
                    if (inLive.isPresent() && inDurable.isEmpty()) {
                        throw new Refusal(
                                Refusal.Code.CONFLICT,
                                live.description() + " belongs to the deployment "
                                        + inLive.get().label() + ", but "
                                        + durable.description()
                                        + " is new. Give this node that deployment's durable store, or an empty Redis.");
                    }
                    return inDurable
                            .map(CompletableFuture::completedFuture)
                            .orElseGet(() -> durable.stamp()
                                    .writeIfAbsent(
                                            new Deployment(UUID.randomUUID().toString(), name, Deployment.FORMAT)))
                            .thenCompose(
                                    original -> restore(checkFormat(original, durable.description()), live, durable));
                }));
    }

    /** Puts the stamp back on a live store that has been emptied. */
    static CompletableFuture<Deployment> restore(Deployment original, LiveStore live, DurableStore durable) {
        return live.stamp()
                .writeIfAbsent(original)
                .thenApply(found -> checkSame(original, durable.description(), found, live.description()));
    }

    static Deployment checkSame(Deployment expected, String expectedIn, Deployment found, String foundIn) {
        return expected.checkSame(expectedIn, checkFormat(found, foundIn), foundIn, found);
    }

    static Deployment checkFormat(Deployment stamp, String store) {
        if (stamp.format() > Deployment.FORMAT) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    store + " is in format " + stamp.format() + ", which is newer than this Muster's ("
                            + Deployment.FORMAT + "). Upgrade Muster.");
        }
        return stamp;
    }
}
