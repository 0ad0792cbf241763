package dev.muster.core.zones;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ZoneName;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Zones in one process: the entry to this package. The durable store has the truth, and each node holds all of it in an index. A
 * change is published whole, so the other nodes have it about as soon as its caller has an answer. A node that may have missed one
 * compares versions with the store. It may be called from any thread.
 */
public final class Zones {
    private static final Topic<ZoneStore.Stored> CHANGES = new Topic<>("zones", ZoneStore.Stored.class);
    private static final int READ_AT_ONCE = 64;

    private final ZoneStore store;
    private final TypedBus bus;
    private final Clock clock;
    private final Loop loop;
    private final FailureCounter failures;
    private final ZoneSettings settings;
    private final ZoneIndex index = new ZoneIndex();
    private final SingleFlight<Void> reload;
    private volatile boolean listening;

    /** Those whose news has come since the last reload began. It may have read them before they changed. */
    private final Set<ZoneName> changed = new HashSet<>();

    /** The points of each zone that is being written, which count against the limits already. */
    private final Map<ZoneName, Integer> writing = new HashMap<>();

    public Zones(ZoneStore store, TypedBus bus, Clock clock, Loop loop, Telemetry telemetry, ZoneSettings settings) {
        this.store = store;
        this.bus = bus;
        this.clock = clock;
        this.loop = loop;
        this.settings = settings;
        failures = telemetry.failures(BackgroundWork.RIDER_UPKEEP);
        reload = new SingleFlight<>(loop, this::compareWithTheStore, failures);
    }

    /** For a node, on its loop. An attachment does not listen, and reads the store whenever it needs the index. */
    public CompletableFuture<Void> start(Duration reloadEvery) {
        listening = true;
        loop.every(reloadEvery, reload::requestIfIdle);
        return loop.on(bus.subscribe(CHANGES, this::hear, reload::request)).thenCompose(subscribed -> reload.run());
    }

    /** The index, brought up to date if this process does not listen for changes. */
    public CompletableFuture<ZoneIndex> current() {
        return listening ? completedFuture(index) : loop.call(reload::run).thenApply(reloaded -> index);
    }

    public ZoneIndex index() {
        return index;
    }

    public ZoneSettings settings() {
        return settings;
    }

    /** Creates or replaces a zone, or refuses with the reason. */
    public CompletableFuture<Void> put(ZoneName name, JsonNode geoJson) {
        return current()
                .thenComposeAsync(
                        known -> {
                            GeoJsonArea area = new GeoJsonArea(geoJson);
                            checkLimits(name, area.points());
                            Zone zone = new Zone(name, nextVersion(name), area);
                            ZoneStore.Stored stored = new ZoneStore.Stored(name, zone.version(), Json.write(geoJson));
                            writing.put(name, area.points());
                            return loop.on(store.put(stored))
                                    .whenComplete((written, failure) -> writing.remove(name))
                                    .thenCompose(written -> {
                                        learn(name, zone.version(), () -> Optional.of(zone));
                                        return announce(stored);
                                    });
                        },
                        loop);
    }

    public CompletableFuture<Void> delete(ZoneName name) {
        return loop.on(store.delete(name)).thenCompose(deleted -> {
            ZoneStore.Stored news = new ZoneStore.Stored(name, nextVersion(name), null);
            hear(news);
            return announce(news);
        });
    }

    /** As it was given. */
    public CompletableFuture<JsonNode> geoJson(ZoneName name) {
        return store.get(name)
                .thenApply(stored -> Json.read(
                        requireNonNull(stored.orElseThrow(Zones::noSuchZone).geoJson()), JsonNode.class));
    }

    /** In order, from the store. */
    public CompletableFuture<List<ZoneName>> names() {
        return store.versions()
                .thenApply(all ->
                        all.stream().map(ZoneStore.Version::zone).sorted().toList());
    }

    /** Refuses if there is none. */
    public CompletableFuture<Zone> require(ZoneName name) {
        return current().thenCompose(known -> find(name)).thenApply(zone -> zone.orElseThrow(Zones::noSuchZone));
    }

    /**
     * Leaves out those that have been deleted. The store is asked about any that the index lacks, since another node may know of
     * a zone before this one does. If it does not answer, the zone stays. Call it on the loop, where it completes.
     */
    public CompletableFuture<List<ZoneName>> stillExisting(List<ZoneName> names) {
        if (names.stream().allMatch(name -> index.get(name).isPresent())) {
            return completedFuture(names);
        }
        return loop.on(Futures.each(
                        names,
                        name -> failures.orElse(find(name).thenApply(zone -> zone.map(Zone::name)), Optional.of(name))))
                .thenApply(found -> found.stream().flatMap(Optional::stream).toList());
    }

    private CompletableFuture<Optional<Zone>> find(ZoneName name) {
        Optional<Zone> known = index.get(name);
        return known.isPresent()
                ? completedFuture(known)
                : loop.on(store.get(name)).thenApply(stored -> {
                    stored.ifPresent(this::hear);
                    return index.get(name);
                });
    }

    private void checkLimits(ZoneName name, int points) {
        Map<ZoneName, Integer> coming = new HashMap<>(writing);
        coming.put(name, points);
        long added = coming.keySet().stream()
                .filter(each -> index.get(each).isEmpty())
                .count();
        long addedPoints = coming.entrySet().stream()
                .mapToLong(each -> each.getValue()
                        - index.get(each.getKey()).map(Zone::points).orElse(0))
                .sum();
        if (points > settings.points()) {
            throw Refusal.pastLimit("points in a zone", settings.points(), "limits.zone-points");
        } else if (index.get(name).isEmpty() && index.size() + added > settings.zones()) {
            throw Refusal.pastLimit("zones", settings.zones(), "limits.zones");
        } else if (addedPoints > 0 && index.points() + addedPoints > settings.totalPoints()) {
            throw Refusal.pastLimit("points in all zones", settings.totalPoints(), "limits.total-zone-points");
        }
    }

    private long nextVersion(ZoneName name) {
        return Math.max(
                Clock.micros(clock.now()), index.get(name).map(Zone::version).orElse(0L) + 1);
    }

    /** The change is stored, so it is not refused for want of the bus. */
    private CompletableFuture<Void> announce(ZoneStore.Stored news) {
        return bus.publish(CHANGES, news).exceptionally(failure -> {
            failures.accept(failure);
            bus.send(CHANGES, news);
            return null;
        });
    }

    private void hear(ZoneStore.Stored news) {
        learn(
                news.zone(),
                news.version(),
                () -> news.geoJson() == null ? Optional.empty() : Optional.of(Zone.of(news)));
    }

    private void learn(ZoneName name, long version, Supplier<Optional<Zone>> zone) {
        if (index.get(name).filter(known -> known.version() >= version).isEmpty()) {
            changed.add(name);
            zone.get().ifPresentOrElse(index::put, () -> index.remove(name));
        }
    }

    private CompletableFuture<Void> compareWithTheStore() {
        changed.clear();
        return loop.on(store.versions()).thenCompose(all -> {
            Map<ZoneName, Long> versions =
                    all.stream().collect(Collectors.toMap(ZoneStore.Version::zone, ZoneStore.Version::version));
            index.names().stream()
                    .filter(name -> !versions.containsKey(name) && !changed.contains(name))
                    .forEach(index::remove);
            return Futures.inBatches(
                    versions.keySet().stream()
                            .filter(name -> !Objects.equals(
                                    versions.get(name),
                                    index.get(name).map(Zone::version).orElse(null)))
                            .sorted()
                            .toList(),
                    READ_AT_ONCE,
                    name -> loop.on(store.get(name))
                            .thenAccept(stored -> stored.filter(read -> !changed.contains(name))
                                    .map(Zone::of)
                                    .ifPresent(index::put)));
        });
    }

    private static Refusal noSuchZone() {
        return new Refusal(Refusal.Code.NOT_FOUND, "There is no such zone. GET /v1/zones lists them.");
    }
}
