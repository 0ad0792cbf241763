package dev.muster.core.ops.direct;

import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.Pin;
import dev.muster.core.nearby.cells.PinStore;
import dev.muster.core.ops.PinRequest;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Pins and unpins one cell, by the live store's clock. */
record PinOperations(OpsStores opsStores, String cell) {
    CompletableFuture<Void> pin(PinRequest request) {
        return withPins((members, pins) -> {
            checkRoom(pins);
            return store().put(pinFrom(members.at(), request));
        });
    }

    CompletableFuture<Void> schedule(Instant from, PinRequest request) {
        return withPins((members, pins) -> {
            if (!from.isAfter(members.at()) || from.isAfter(members.at().plus(PinStore.LONGEST))) {
                throw Refusal.badInput("A later pin must start (from) within the next " + PinStore.LONGEST.toDays()
                        + " days, and " + from + " is not.");
            } else if (!members.allHave(Capability.SCHEDULED_PINS)) {
                throw new Refusal(Refusal.Code.CONFLICT, "A pin can start later only once every node is upgraded.");
            }
            checkRoom(pins);
            return store().schedule(pinFrom(from, request), members.at());
        });
    }

    /** Ends the pin in force, and cancels the one that waits. */
    CompletableFuture<Void> unpin() {
        return withPins((members, pins) -> {
            if (!pinned(pins).contains(cell)) {
                throw new Refusal(Refusal.Code.NOT_FOUND, "Cell " + cell + " is not pinned.");
            }
            Pin ended = new Pin(cell, CellPolicy.USUAL, members.at(), members.at());
            return (pins.waiting().containsKey(cell) ? store().schedule(ended, members.at()) : Futures.done())
                    .thenCompose(cancelled -> store().put(ended));
        });
    }

    private Pin pinFrom(Instant start, PinRequest request) {
        return new Pin(cell, request.policy(), start, start.plus(request.time()));
    }

    private void checkRoom(PinStore.Pins pins) {
        Set<String> pinned = pinned(pins);
        if (!pinned.contains(cell) && pinned.size() >= PinStore.MOST) {
            throw new Refusal(
                    Refusal.Code.LIMIT_EXCEEDED, "At most " + PinStore.MOST + " cells may be pinned at once.");
        }
    }

    private static Set<String> pinned(PinStore.Pins pins) {
        Set<String> cells = new HashSet<>(pins.inForce().keySet());
        cells.addAll(pins.waiting().keySet());
        return cells;
    }

    private CompletableFuture<Void> withPins(BiFunction<MemberList, PinStore.Pins, CompletableFuture<Void>> change) {
        if (Grid.isPolar(cell)) {
            throw new Refusal(Refusal.Code.CONFLICT, "Cells beyond 80° of latitude are always direct.");
        }
        PinStore store = store();
        return opsStores
                .registry()
                .memberList()
                .thenCompose(members -> store.read(members.at()).thenCompose(pins -> change.apply(members, pins)));
    }

    private PinStore store() {
        return new PinStore(opsStores.requireDurable().audit().archive());
    }
}
