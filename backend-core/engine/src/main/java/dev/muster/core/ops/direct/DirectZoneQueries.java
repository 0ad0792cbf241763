package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.geo.Box;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.ZoneQueries;
import dev.muster.core.riders.AreaSearch;
import dev.muster.core.riders.Ping;
import dev.muster.core.zones.Zone;
import dev.muster.core.zones.ZoneIndex;
import dev.muster.core.zones.Zones;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads zones from the durable store, and counts the riders in them from the lanes. */
record DirectZoneQueries(OpsStores opsStores) implements ZoneQueries {
    /** An outline keeps what is larger than a pixel of a map this wide. */
    private static final int PIXELS = 2_000;

    @Override
    public CompletableFuture<Names> names() {
        return opsStores
                .ifSameDeployment(() -> opsStores.requireDurable().zones().names())
                .thenApply(Names::new);
    }

    @Override
    public CompletableFuture<InView> inView(Box area) {
        return opsStores.ifSameDeployment(opsStores.registry()::memberList).thenCompose(fleet -> {
            Zones zones = opsStores.requireDurable().zones();
            return zones.current().thenCompose(index -> {
                List<Zone> all = index.touching(area);
                List<Zone> shown = all.subList(0, Math.min(all.size(), MAX_SHOWN));
                CompletableFuture<Optional<List<Ping>>> riders = shown.isEmpty()
                        ? completedFuture(Optional.empty())
                        : new AreaSearch(opsStores.lanes(), fleet.at()).around(shown, MAX_COUNTED);
                return riders.thenApply(found -> {
                    Optional<Map<ZoneName, List<Ping>>> byZone = found.map(pings -> byZone(pings, index));
                    return new InView(
                            shown.stream()
                                    .map(zone -> onMap(
                                            zone, area, byZone.map(each -> each.getOrDefault(zone.name(), List.of()))))
                                    .toList(),
                            all.size() - shown.size(),
                            index.size());
                });
            });
        });
    }

    private static Map<ZoneName, List<Ping>> byZone(List<Ping> pings, ZoneIndex index) {
        Map<ZoneName, List<Ping>> byZone = new HashMap<>();
        pings.forEach(ping -> index.containing(requireNonNull(ping.location()).position())
                .forEach(zone ->
                        byZone.computeIfAbsent(zone, first -> new ArrayList<>()).add(ping)));
        return byZone;
    }

    private static OnMap onMap(Zone zone, Box area, Optional<List<Ping>> riders) {
        return new OnMap(
                zone.name(),
                zone.outline((area.east() - area.west()) / PIXELS).stream()
                        .map(ZoneQueries.Polygon::new)
                        .toList(),
                riders.map(all -> (long) all.size()).orElse(null),
                riders.map(all -> all.stream().filter(Ping::busy).count()).orElse(null));
    }
}
