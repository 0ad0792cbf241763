package dev.muster.core.nearby.cells;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.Post;
import dev.muster.core.fleet.Membership;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.Rerun;
import dev.muster.core.nearby.Viewers;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Keeps one node on the fleet's policies, and tells the steward how busy its cells are. It belongs to the node's loop. */
public final class HotCells {
    private static final int CELLS_TOLD = 100;

    private final PolicyStore store;
    private final Routing routing;
    private final Viewers viewers;
    private final Steward steward;
    private final Membership membership;
    private final Post post;
    private final Loop loop;
    private final Rerun<Void> read;
    private final Rerun<Void> adopt;
    private final Rerun<Void> steer;
    private long adopted;
    private boolean skipped;

    public HotCells(
            PolicyStore store,
            Routing routing,
            Viewers viewers,
            Steward steward,
            Membership membership,
            Post post,
            Loop loop) {
        this.store = store;
        this.routing = routing;
        this.viewers = viewers;
        this.steward = steward;
        this.membership = membership;
        this.post = post;
        this.loop = loop;
        read = new Rerun<>(loop, this::read);
        adopt = new Rerun<>(loop, this::adopt);
        steer = new Rerun<>(loop, () -> steward.step(routing.policies()));
    }

    public CompletableFuture<Void> start() {
        return loop.on(post.subscribe(Steward.Word.inbox(membership.self()), steward::heard))
                .thenCompose(subscribed -> read.run());
    }

    /** The version for which this node has all its subscriptions. */
    public long adopted() {
        return adopted;
    }

    public void tick(Map<String, CellLoad> loads) {
        if (!read.isRunning()) {
            read.request();
        }
        membership.roll().living().stream().findFirst().ifPresent(first -> {
            Futures.when(
                    post.publish(
                            Steward.Word.inbox(first), new Steward.Word(membership.self(), adopted, busiest(loads))),
                    told -> {},
                    toldAtTheNextTick -> {});
            if (first.equals(membership.self()) && !steer.isRunning()) {
                steer.request();
            }
        });
    }

    /** A store that has lost the policies is given this node's. */
    private CompletableFuture<Void> read() {
        long asked = loop.clock().nanos();
        Policies held = routing.policies();
        return loop.on(store.read()
                        .thenCompose(stored ->
                                stored.version() < held.version() ? store.offer(held) : completedFuture(stored)))
                .thenAccept(stored -> {
                    routing.read(stored, asked);
                    if (!stored.equals(held)) {
                        skipped |= stored.version() != adopted + 1;
                        adopt.request();
                    }
                });
    }

    /** After a version that it never saw, the node may have been listening where nobody published. */
    private CompletableFuture<Void> adopt() {
        long version = routing.policies().version();
        boolean missedSome = skipped;
        skipped = false;
        return viewers.follow()
                .thenRun(() -> adopted = version)
                .thenCompose(subscribed -> missedSome ? viewers.reread() : Futures.done());
    }

    private static Map<String, CellLoad> busiest(Map<String, CellLoad> loads) {
        return loads.entrySet().stream()
                .filter(cell -> !Grid.isPolar(cell.getKey()))
                .sorted(Comparator.comparingDouble(
                        cell -> -cell.getValue().fixes() - cell.getValue().deliveries()))
                .limit(CELLS_TOLD)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
