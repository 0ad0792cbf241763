package dev.muster.core.ops.health;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.Incident;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.report.Vitals;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores the incidents that a series of judgements make, and alerts. A durable store that is down delays no alert. */
@LoopConfined
public final class IncidentRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(IncidentRecorder.class);
    private static final int MAX_UNSTORED = 100;

    /** How long a node that has just taken over waits to learn which incidents are open. */
    private static final Duration PATIENCE = ofSeconds(2);

    /** Two nodes can both be the judge for a moment, so the one that stays looks for what the other left open. */
    private static final Duration ADOPT_EVERY = ofSeconds(30);

    private final IncidentStore store;
    private final @Nullable Alerts alerts;
    private final Fences fences;
    private final Loop loop;
    private final FailureCounter failures;
    private final IncidentTracker tracker = new IncidentTracker();
    private final Map<String, Incident> unstored = new LinkedHashMap<>();
    private final SingleFlight<Void> write;
    private Instant adoptAgainAt = Instant.EPOCH;
    private boolean overruled;

    public IncidentRecorder(
            IncidentStore store, @Nullable Alerts alerts, Fences fences, Loop loop, Telemetry telemetry) {
        this.store = store;
        this.alerts = alerts;
        this.fences = fences;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.HEALTH);
        write = new SingleFlight<>(loop, this::write, failures);
    }

    /** Reads the open incidents, unless this node has lately done so and been the judge ever since. It never fails. */
    CompletableFuture<Void> takeOver(Instant now) {
        if (now.isBefore(adoptAgainAt)) {
            return Futures.done();
        }
        CompletableFuture<Void> read = loop.on(
                        store.overlapping(new TimeRange(now.minus(ofHours(1)), now.plus(ofHours(1)))))
                .thenAccept(stored -> {
                    overruled |= tracker.adopt(
                            stored.stream()
                                    .filter(incident -> !unstored.containsKey(incident.id()))
                                    .toList(),
                            now);
                    adoptAgainAt = now.plus(ADOPT_EVERY);
                });
        return loop.doneOrAfter(failures.tolerate(read), PATIENCE);
    }

    /** Whether another node has ended an incident that this one held open. */
    boolean wasOverruled() {
        return overruled;
    }

    void forgetOverruling() {
        overruled = false;
    }

    /** Another node may have judged since this one last did. */
    void interrupted() {
        adoptAgainAt = Instant.EPOCH;
    }

    /** Another node judges now. */
    void handOver() {
        interrupted();
        tracker.clear();
        writeIfOwed();
    }

    void observe(Health health, Evidence evidence, Instant now) {
        for (IncidentTracker.Update update : tracker.observe(health, evidence, now)) {
            Incident incident = update.incident();
            if (unstored.size() < MAX_UNSTORED || unstored.containsKey(incident.id())) {
                unstored.put(incident.id(), incident);
            } else {
                failures.accept(new Unavailable("Too many incidents are waiting for the durable store."));
            }
            if (update.change() != IncidentTracker.Change.UPDATED) {
                LOG.warn(
                        "Incident {} has {}: {}",
                        incident.id(),
                        incident.isOpen() ? "opened" : "ended",
                        Json.write(incident.text()));
                Optional.ofNullable(alerts).ifPresent(channel -> channel.send(incident));
            }
        }
        writeIfOwed();
    }

    private void writeIfOwed() {
        if (!unstored.isEmpty()) {
            write.requestIfIdle();
        }
    }

    private CompletableFuture<Void> write() {
        return Futures.every(
                List.copyOf(unstored.values()).stream().map(this::write).toList());
    }

    /** If a sampled user is erased while it is being written, it stays owed, and is written again without them. */
    private CompletableFuture<Void> write(Incident incident) {
        Predicate<UserId> erased =
                user -> fences.isErasedSince(user, incident.start().minus(Vitals.WINDOW));
        Incident written = incident.withoutUsers(erased);
        return loop.on(store.write(written)).thenRun(() -> {
            if (incident.withoutUsers(erased).equals(written)) {
                unstored.remove(incident.id(), incident);
            }
        });
    }
}
