package dev.muster.console.data;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.ShardsView;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The feeds that all screens share. They keep running whichever screen is showing, so that charts already have history
 * when a screen opens.
 */
public final class SharedFeeds implements AutoCloseable {
    /** A large fleet's list is written no more often. */
    private static final Duration EVERY_NODE_EVERY = Duration.ofSeconds(2);

    private final Inspector inspector;
    private final Loop loop;
    private final Feed<DeploymentView> deployment;
    private final CompletableFuture<DeploymentView> firstRead = new CompletableFuture<>();
    private final CompletableFuture<Refusal> deploymentChanged = new CompletableFuture<>();
    private final Feed<FleetView> fleet;
    private final Feed<List<NodeView>> everyNode;
    private final Feed<ShardsView> shards;
    private final FeedHistory<FleetView> fleetHistory;
    private final FeedHistory<ShardsView> shardsHistory;
    private final ChosenRange range = new ChosenRange(this::now);
    private final RangeEvents events;
    private volatile Duration clockOffset = Duration.ZERO;

    public SharedFeeds(Inspector inspector, Loop loop) {
        this.inspector = inspector;
        this.loop = loop;
        deployment = startFeed(
                () -> inspector.deployment().whenComplete((same, failure) -> {
                    if (failure == null) {
                        firstRead.complete(same);
                    } else if (Futures.cause(failure) instanceof Refusal refusal
                            && refusal.code() == Refusal.Code.OTHER_DEPLOYMENT) {
                        deploymentChanged.complete(refusal);
                    }
                }),
                loop);
        fleet = startFeed(() -> inspector.fleet(true), loop);
        everyNode = new Feed<>(loop, EVERY_NODE_EVERY);
        everyNode.setQuery(
                () -> isBrief() ? inspector.fleet().thenApply(FleetView::nodes) : completedFuture(List.of()));
        fleet.state().addListener((state, before, latest) -> {
            if (latest instanceof FeedState.Fresh<FleetView> fresh) {
                clockOffset = Duration.between(fresh.at(), fresh.latest().at());
            }
        });
        shards = startFeed(inspector::shards, loop);
        fleetHistory = new FeedHistory<>(fleet, this::now, view -> view.withHeatmap(any -> Heatmap.WITHHELD));
        shardsHistory = new FeedHistory<>(shards, this::now, view -> view);
        events = new RangeEvents(inspector, loop, range);
    }

    public Inspector inspector() {
        return inspector;
    }

    public Loop loop() {
        return loop;
    }

    public Feed<DeploymentView> deployment() {
        return deployment;
    }

    /** In a large fleet it lists only a few nodes, so that its cost does not grow. */
    public Feed<FleetView> fleet() {
        return fleet;
    }

    /** Reads the rest of a large fleet's nodes. It runs only while a screen that lists it shows. */
    public Feed<List<NodeView>> everyNode() {
        return everyNode;
    }

    /** All of them, once {@link #everyNode} has been read. */
    public List<NodeView> nodes() {
        return everyNode
                .value()
                .filter(all -> isBrief() && !all.isEmpty())
                .or(() -> fleet.value().map(FleetView::nodes))
                .orElse(List.of());
    }

    /** Whether {@link #fleet} lists only some of the nodes. */
    public boolean isBrief() {
        return fleet.value().map(FleetView::omitted).isPresent();
    }

    public Feed<ShardsView> shards() {
        return shards;
    }

    public ChosenRange range() {
        return range;
    }

    /** The events in the shared range. Unlike the other feeds here, it runs only while a screen that lists it shows. */
    public RangeEvents events() {
        return events;
    }

    /**
     * Returns a screen's own status, unless that says "Live" while nothing at all can be read. A screen that polls
     * seldom would otherwise be the last to know.
     */
    public Status checked(Status own) {
        boolean cutOff = Stream.of(deployment, fleet, shards)
                .allMatch(feed -> feed.state().get().problem().isPresent());
        return cutOff && own.tone() == Tone.GOOD ? Status.of(fleet.state().get(), any -> Optional.empty()) : own;
    }

    /** Polls all the shared feeds now. Each has its own timer, so they would otherwise recover up to a second apart. */
    public CompletableFuture<Void> pollAllNow() {
        return Futures.every(List.of(deployment.pollNow(), fleet.pollNow(), shards.pollNow()));
    }

    /** Completes when the deployment has been read for the first time. */
    public CompletableFuture<DeploymentView> firstRead() {
        return firstRead;
    }

    /** Completes if a different deployment appears at the same address. */
    public CompletableFuture<Refusal> deploymentChanged() {
        return deploymentChanged;
    }

    /**
     * Returns the current time by the live store's clock, which is the one that timestamps events. It is this machine's
     * clock until the fleet has been read.
     */
    public Instant now() {
        return loop.clock().now().plus(clockOffset);
    }

    /** Returns text such as {@code 2 of 3 shards} if a Redis server is not responding. */
    public Optional<String> missingShards() {
        return shards.value()
                .filter(view -> view.servers().stream().anyMatch(ShardsView.Server::isSilent))
                .flatMap(ShardsView::shortfall);
    }

    /** Returns the fleet's load, or empty if no node is alive or the fleet has never been read. */
    public Optional<FleetView.Load> load() {
        return fleet.value().map(FleetView::load);
    }

    public List<FeedHistory.Point> loadHistory(Function<FleetView.Load, Number> figure) {
        return fleetHistory.series(view -> Optional.ofNullable(view.load()).map(figure));
    }

    /** As {@link #loadHistory}, over the last half hour, for a chart of the shared range. */
    public List<FeedHistory.Point> wholeLoadHistory(Function<FleetView.Load, Number> figure) {
        return fleetHistory.wholeSeries(view -> Optional.ofNullable(view.load()).map(figure));
    }

    public FeedHistory<FleetView> fleetHistory() {
        return fleetHistory;
    }

    public FeedHistory<ShardsView> shardsHistory() {
        return shardsHistory;
    }

    /** Returns the message to show when {@link #load} is empty. */
    public String whyNoLoad() {
        return fleet.value().isPresent()
                ? "No node is alive, so this is unavailable."
                : fleet.state().get().problem().orElse("Reading…");
    }

    @Override
    public void close() {
        List.of(deployment, fleet, shards).forEach(feed -> feed.setRunning(false));
    }

    private static <T> Feed<T> startFeed(Supplier<CompletableFuture<T>> question, Loop loop) {
        Feed<T> feed = new Feed<>(loop);
        feed.setQuery(question);
        feed.setRunning(true);
        return feed;
    }
}
