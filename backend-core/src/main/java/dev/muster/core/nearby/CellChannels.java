package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Post;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A node's subscriptions to cells: one for each cell, however many viewers cover it. */
final class CellChannels {
    private final Post post;
    private final Telemetry telemetry;
    private final Consumer<Move> listener;
    private final Map<String, Integer> viewers = new HashMap<>();
    private final Map<String, CompletableFuture<Void>> subscriptions = new HashMap<>();

    CellChannels(Post post, Telemetry telemetry, Consumer<Move> listener) {
        this.post = post;
        this.telemetry = telemetry;
        this.listener = listener;
    }

    void join(String cell) {
        if (viewers.merge(cell, 1, Integer::sum) == 1) {
            telemetry.move(Level.CELL_SUBSCRIPTIONS, 1);
            subscriptions.put(cell, post.subscribe(Move.inCell(cell), listener));
        }
    }

    void leave(String cell) {
        if (viewers.merge(cell, -1, Integer::sum) == 0) {
            telemetry.move(Level.CELL_SUBSCRIPTIONS, -1);
            viewers.remove(cell);
            subscriptions.keySet().remove(cell);
            post.unsubscribe(Move.inCell(cell));
        }
    }

    /**
     * Completes when the broker has a joined cell's subscription, or has failed to take it. The bus then goes on trying,
     * and reports a gap when it succeeds.
     */
    CompletableFuture<Void> subscribed(String cell) {
        return requireNonNull(subscriptions.get(cell)).exceptionally(failure -> null);
    }
}
