package dev.muster.console.live;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.ShardsView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The feeds that every screen shares. They run whichever screen is showing, so that its charts have a past. */
public final class Live implements AutoCloseable {
    private final Inspector inspector;
    private final Loop loop;
    private final Feed<DeploymentView> deployment;
    private final CompletableFuture<DeploymentView> identified = new CompletableFuture<>();
    private final CompletableFuture<Refusal> replaced = new CompletableFuture<>();
    private final Feed<FleetView> fleet;
    private final Feed<ShardsView> shards;
    private final Trail<FleetView> fleetTrail;
    private final Trail<ShardsView> shardsTrail;

    public Live(Inspector inspector, Loop loop) {
        this.inspector = inspector;
        this.loop = loop;
        deployment = running(
                () -> inspector.deployment().whenComplete((same, failure) -> {
                    if (failure == null) {
                        identified.complete(same);
                    } else if (Futures.cause(failure) instanceof Refusal refusal
                            && refusal.code() == Refusal.Code.OTHER_DEPLOYMENT) {
                        replaced.complete(refusal);
                    }
                }),
                loop);
        fleet = running(inspector::fleet, loop);
        shards = running(inspector::shards, loop);
        fleetTrail = new Trail<>(fleet, loop.clock(), view -> view.withHeatmap(any -> Heatmap.WITHHELD));
        shardsTrail = new Trail<>(shards, loop.clock(), view -> view);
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

    public Feed<FleetView> fleet() {
        return fleet;
    }

    public Feed<ShardsView> shards() {
        return shards;
    }

    /** Reads all of the shared feeds now. Each polls by itself, so they would otherwise recover up to a second apart. */
    public CompletableFuture<Void> readAgain() {
        return Futures.every(List.of(deployment.askNow(), fleet.askNow(), shards.askNow()));
    }

    /** Completes when the deployment has been read for the first time. */
    public CompletableFuture<DeploymentView> identified() {
        return identified;
    }

    /** Completes if the address comes to lead to another deployment. */
    public CompletableFuture<Refusal> replaced() {
        return replaced;
    }

    /** By the live store's clock, which stamps the past, where that is known. */
    public Instant now() {
        Instant here = loop.clock().now();
        return fleet.reading().get() instanceof Reading.Fresh<FleetView> fresh
                ? fresh.latest().at().plus(Duration.between(fresh.at(), here))
                : here;
    }

    /** Such as {@code 2 of 3 shards}, if a Redis server does not answer. */
    public Optional<String> shortfall() {
        return shards.value()
                .filter(view -> view.servers().stream().anyMatch(ShardsView.Server::isSilent))
                .flatMap(ShardsView::shortfall);
    }

    /** Empty when no node is alive, or the fleet has never been read. */
    public Optional<FleetView.Load> load() {
        return fleet.value().map(FleetView::load);
    }

    public List<Trail.Point> loadTrail(Function<FleetView.Load, Number> figure) {
        return fleetTrail.of(view -> Optional.ofNullable(view.load()).map(figure));
    }

    public Trail<FleetView> fleetTrail() {
        return fleetTrail;
    }

    public Trail<ShardsView> shardsTrail() {
        return shardsTrail;
    }

    /** What to say in place of the nodes' figures when there are none. */
    public String whyNoLoad() {
        return fleet.value().isPresent()
                ? "No node is alive, so this is unavailable."
                : fleet.reading().get().problem().orElse("Reading…");
    }

    @Override
    public void close() {
        List.of(deployment, fleet, shards).forEach(feed -> feed.setRunning(false));
    }

    private static <T> Feed<T> running(Supplier<CompletableFuture<T>> question, Loop loop) {
        Feed<T> feed = new Feed<>(loop);
        feed.follow(question);
        feed.setRunning(true);
        return feed;
    }
}
