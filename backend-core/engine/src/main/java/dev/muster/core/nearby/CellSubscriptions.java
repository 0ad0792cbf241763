package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A worker's subscriptions to cells and to users: one for each, however many viewers need it. */
@LoopConfined
final class CellSubscriptions {
    /** {@code counts} is true on just one of the workers that hear an update. */
    interface Listener {
        void onUpdate(PositionUpdate update, boolean counts);
    }

    private static final class Covered {
        final Map<CellMode, CompletableFuture<Void>> modes = new EnumMap<>(CellMode.class);
        int viewers;
    }

    private final LocalPolicies localPolicies;
    private final TypedBus bus;
    private final Telemetry telemetry;
    private final Listener listener;
    private final Consumer<String> onGapInCell;
    private final Map<String, Covered> cells = new TreeMap<>();

    CellSubscriptions(
            LocalPolicies localPolicies,
            TypedBus bus,
            Telemetry telemetry,
            Listener listener,
            Consumer<String> onGapInCell) {
        this.onGapInCell = onGapInCell;
        this.localPolicies = localPolicies;
        this.bus = bus;
        this.telemetry = telemetry;
        this.listener = listener;
    }

    void join(String cell) {
        Covered covered = cells.computeIfAbsent(cell, none -> new Covered());
        if (++covered.viewers == 1) {
            subscribeModes(cell, covered, localPolicies.toSubscribe(cell));
        }
    }

    void leave(String cell) {
        Covered covered = requireNonNull(cells.get(cell));
        if (--covered.viewers == 0) {
            subscribeModes(cell, covered, Set.of());
            cells.remove(cell);
        }
    }

    /** As {@link #subscribe}, for all the channels of a joined cell. */
    CompletableFuture<Void> subscribed(String cell) {
        return Futures.every(requireNonNull(cells.get(cell)).modes.values());
    }

    /** Moves every cell to the channels that the policies now give it. */
    CompletableFuture<Void> applyPolicies() {
        cells.forEach((cell, covered) -> subscribeModes(cell, covered, localPolicies.toSubscribe(cell)));
        return Futures.every(cells.keySet().stream().map(this::subscribed).toList());
    }

    boolean isDirect(String cell) {
        return localPolicies.toSubscribe(cell).contains(CellMode.DIRECT);
    }

    /**
     * Completes when the broker has the subscription, or has failed to take it. The bus then goes on trying, and
     * reports a gap when it succeeds.
     */
    CompletableFuture<Void> subscribe(Topic<PositionUpdate> topic, Runnable onGap) {

        return telemetry
                .failures(BackgroundWork.SUBSCRIPTION)
                .tolerate(bus.subscribeCounted(
                        topic,
                        Level.CELL_SUBSCRIPTIONS,
                        update -> listener.onUpdate(update, bus.isFirstOn(topic)),
                        onGap));
    }

    void unsubscribe(Topic<PositionUpdate> topic) {

        bus.unsubscribe(topic);
    }

    private void subscribeModes(String cell, Covered covered, Set<CellMode> wanted) {
        for (CellMode mode : CellMode.values()) {
            if (wanted.contains(mode)) {
                covered.modes.computeIfAbsent(
                        mode,
                        none -> Futures.every(PositionChannels.inCell(cell, mode).stream()
                                .map(topic -> subscribe(topic, () -> onGapInCell.accept(cell)))
                                .toList()));
            } else if (covered.modes.keySet().remove(mode)) {
                PositionChannels.inCell(cell, mode).forEach(this::unsubscribe);
            }
        }
    }
}
