package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.ZoneName;
import dev.muster.core.node.Version;
import dev.muster.core.zones.ZoneStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The {@link HeapStore}'s zones. */
final class HeapZones implements ZoneStore {
    private final Map<ZoneName, Stored> zones = new TreeMap<>();

    @Override
    public CompletableFuture<Void> put(Stored zone) {
        zones.put(zone.zone(), zone);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> delete(ZoneName zone) {
        zones.remove(zone);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Optional<Stored>> get(ZoneName zone) {
        return completedFuture(Optional.ofNullable(zones.get(zone)));
    }

    @Override
    public CompletableFuture<List<Version>> versions() {
        return completedFuture(zones.values().stream()
                .map(zone -> new Version(zone.zone(), zone.version()))
                .toList());
    }
}
