package dev.muster.core.sim;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.riders.PhoneReport;
import dev.muster.core.riders.PingRequest;
import dev.muster.core.riders.Riders;
import dev.muster.core.riders.Tags;
import dev.muster.core.text.Json;
import dev.muster.core.text.Resources;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Plays the backend of the demo's delivery company. It makes the zones, tags the riders and gives them jobs, which make
 * them busy. A third of its riders carry a phone app, with a phone's usual faults. It runs on the node's loop.
 */
@LoopConfined
final class DemoDispatch {
    private static final List<String> VEHICLES = List.of("bike", "bike", "bike", "scooter", "scooter", "van");
    private static final double COLD_BOX = 0.25;
    private static final double ON_A_JOB = 0.3;
    private static final double WITH_A_PHONE_APP = 1.0 / 3;
    private static final double INDOORS = 0.3;
    private static final double RESENT = 0.15;

    /** A rider, with the last status that the backend set and the last fix that their phone made. */
    private static final class Courier {
        boolean hasApp;
        RiderStatus status = RiderStatus.OFFLINE;

        @Nullable
        PhoneReport fix;
    }

    private final Riders riders;
    private final Loop loop;
    private final RandomGenerator random;
    private final Map<UserId, Courier> couriers = new HashMap<>();

    DemoDispatch(Riders riders, Loop loop, long seed) {
        this.loop = loop;
        this.riders = riders;
        random = new SplittableRandom(seed);
    }

    CompletableFuture<Void> saveZones() {
        return Futures.every(Json.read(Resources.text(DemoDispatch.class, "demo-zones.geojson"), JsonNode.class)
                .path("features")
                .valueStream()
                .map(zone -> riders.putZone(
                        new ZoneName(zone.path("properties").path("name").asText()), zone))
                .toList());
    }

    /** Passes on a ping of {@link SimulatedRiders}. A rider's first one also gives them their tags. */
    CompletableFuture<?> ping(UserId rider, PingRequest ping) {
        CompletableFuture<Void> tagged = couriers.containsKey(rider) ? Futures.done() : hire(rider);
        Courier courier = requireNonNull(couriers.get(rider));
        RiderStatus status = ping.status() == RiderStatus.ONLINE && random.nextDouble() < ON_A_JOB
                ? RiderStatus.BUSY
                : ping.status();
        return CompletableFuture.allOf(
                tagged,
                courier.hasApp
                        ? throughTheApp(rider, courier, ping, status)
                        : riders.pings()
                                .ping(
                                        rider,
                                        new PingRequest(ping.latitude(), ping.longitude(), status, ping.timestamp())));
    }

    private CompletableFuture<Void> hire(UserId rider) {
        Courier courier = new Courier();
        courier.hasApp = random.nextDouble() < WITH_A_PHONE_APP;
        couriers.put(rider, courier);
        String vehicle = VEHICLES.get(random.nextInt(VEHICLES.size()));
        return riders.setTags(
                rider, new Tags(random.nextDouble() < COLD_BOX ? List.of(vehicle, "cold") : List.of(vehicle)));
    }

    /** An app cannot set a status, so the backend sends each change just before the app's report. */
    private CompletableFuture<?> throughTheApp(UserId rider, Courier courier, PingRequest ping, RiderStatus status) {
        Instant at = Instant.parse(requireNonNull(ping.timestamp()));
        boolean startsAShift = courier.status == RiderStatus.OFFLINE;
        CompletableFuture<?> changed = status == courier.status
                ? Futures.done()
                : riders.pings()
                        .ping(
                                rider,
                                new PingRequest(
                                        startsAShift ? ping.latitude() : null,
                                        startsAShift ? ping.longitude() : null,
                                        status,
                                        at.minusSeconds(1).toString()));
        courier.status = status;
        PhoneReport last = courier.fix;
        PhoneReport report;
        if (last != null && !startsAShift && random.nextDouble() < INDOORS) {
            report = new PhoneReport(at, true, last.fixAt(), last.position(), last.accuracy(), true);
        } else {
            Position position = new Position(requireNonNull(ping.latitude()), requireNonNull(ping.longitude()));
            report = new PhoneReport(at, false, at, position, (double) random.nextInt(4, 40), true);
            courier.fix = report;
        }
        List<PhoneReport> sent = random.nextDouble() < RESENT ? List.of(report, report) : List.of(report);
        return loop.on(changed).thenCompose(done -> riders.phones().take(rider, sent, List.of()));
    }
}
