package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The live store's list of nodes. Each method is one atomic step that is safe to repeat. */
public interface Registry {
    /** How long after its last beat a node is sure to be among the {@link #forgotten}. */
    Duration FORGOTTEN_KEPT = Duration.ofHours(1);

    /**
     * The answer to a beat.
     *
     * @param wasListed false at a node's first beat, and after it was forgotten or the store was emptied
     */
    record Beat(MemberList memberList, boolean wasListed, boolean drainRequested) {}

    /**
     * Lists the node as alive now, with its traits.
     *
     * @param known the answer to its last beat. If that is {@linkplain MemberList#isLarge large}, the store may send only what
     *     has changed since, and a change or a request to drain may be up to half a second late
     */
    CompletableFuture<Beat> beat(
            NodeId node, NodeTraits traits, Duration fleetLease, Duration presenceLease, MemberList known);

    /** Keeps a listed node's report (opaque text) in place of its last. An empty one removes it. */
    CompletableFuture<Void> putReport(NodeId node, String report);

    /** Asks a listed node to drain. The request is in the answer to each of its beats, until the node is forgotten. */
    CompletableFuture<Void> requestDrain(NodeId node);

    /** Marks a listed node as having left, and moves its last beat to now. */
    CompletableFuture<Void> leave(NodeId node);

    /** Removes a member and its report unless it has beaten since this value was read. True if it is not listed now. */
    CompletableFuture<Boolean> forget(Member member);

    /** The nodes that were lately forgotten without having left, as they were last listed. They may still be running. */
    CompletableFuture<MemberList> forgotten();

    /** Writes nothing, so that it works with read-only credentials. */
    CompletableFuture<MemberList> memberList();

    /** The last report of each member that keeps it here. Writes nothing. */
    CompletableFuture<Map<NodeId, String>> reports();

    /** Replaces a node's report, unless it has published another since this one was read. */
    CompletableFuture<Void> replaceReport(NodeId node, String asRead, String report);

    /**
     * Takes a named lock for a time if it is free, or sets the time left if this node holds it. False if another node
     * holds it.
     */
    CompletableFuture<Boolean> claim(String job, NodeId node, Duration time);
}
