package dev.muster.core.presence;

import dev.muster.core.model.NodeId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The changes that a node's workers have gathered for each other node, and have yet to publish. Thread-safe. */
final class ChangeBatches {
    private record Waiting(PresenceChange change, long sinceNanos) {}

    /** The changes that will go to one node in one message. */
    static final class Batch {
        final CompletableFuture<Void> published = new CompletableFuture<>();
        private final List<Waiting> changes = new ArrayList<>();

        int size() {
            return changes.size();
        }

        PresenceChange message(long nowNanos) {
            List<PresenceChange> all = changes.stream()
                    .map(each -> new PresenceChange(
                            each.change().user(),
                            each.change().status(),
                            (nowNanos - each.sinceNanos()) / 1_000_000,
                            null))
                    .toList();
            PresenceChange first = all.get(0);
            return new PresenceChange(
                    first.user(),
                    first.status(),
                    first.waitedMs(),
                    all.size() == 1 ? null : all.subList(1, all.size()));
        }
    }

    /** A batch, and how many changes it had once this one was in. */
    record Place(Batch batch, int number) {}

    private final Map<NodeId, Batch> open = new HashMap<>();

    synchronized Place add(NodeId node, PresenceChange change, long nowNanos) {
        Batch batch = open.computeIfAbsent(node, first -> new Batch());
        batch.changes.add(new Waiting(change, nowNanos));
        return new Place(batch, batch.size());
    }

    /** True for the one caller that must now publish it. */
    synchronized boolean close(NodeId node, Batch batch) {
        return open.remove(node, batch);
    }
}
