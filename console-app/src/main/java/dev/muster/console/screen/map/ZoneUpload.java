package dev.muster.console.screen.map;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.console.text.Formats;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.ZoneName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Saves zones one at a time. A refused shape does not hold up the others. Any other failure stops it, since the rest
 * would fail in the same way. It runs on the loop.
 */
final class ZoneUpload {
    private static final Set<Refusal.Code> OF_ONE_SHAPE =
            Set.of(Refusal.Code.BAD_INPUT, Refusal.Code.LIMIT_EXCEEDED, Refusal.Code.TOO_LARGE);
    private static final Duration SHORTEST_RETRY = ofMillis(500);

    private final List<ZonePlan.Zone> zones;
    private final BiFunction<ZoneName, JsonNode, CompletableFuture<Void>> save;
    private final Loop loop;
    private final IntConsumer onProgress;
    private final List<String> refused = new ArrayList<>();
    private final CompletableFuture<String> result = new CompletableFuture<>();
    private int saved;
    private boolean cancelled;
    private String stoppedAt = "";

    /** {@code onProgress} is told how many zones have been saved or refused. */
    ZoneUpload(
            List<ZonePlan.Zone> zones,
            BiFunction<ZoneName, JsonNode, CompletableFuture<Void>> save,
            Loop loop,
            IntConsumer onProgress) {
        this.zones = zones;
        this.save = save;
        this.loop = loop;
        this.onProgress = onProgress;
    }

    /** Completes with the {@link #summary}. It fails if it had to stop, or if every zone was refused. */
    CompletableFuture<String> start() {
        next();
        return result;
    }

    /** The zone that is being saved is finished first. */
    void cancel() {
        cancelled = true;
    }

    int saved() {
        return saved;
    }

    /** Returns a line for each zone that was tried and not saved, with the reason. */
    List<String> problems() {
        return Stream.concat(refused.stream(), Stream.of(stoppedAt).filter(line -> !line.isEmpty()))
                .toList();
    }

    String summary() {
        int untried = zones.size() - saved - problems().size();
        return "Saved " + Formats.count(saved) + " of " + Formats.count(zones.size(), "zone") + "."
                + (refused.isEmpty() ? "" : " Refused: " + Formats.count(refused.size()) + ".")
                + (untried == 0
                        ? ""
                        : (stoppedAt.isEmpty() ? " Cancelled, with " : " Stopped, with ") + Formats.count(untried)
                                + " not tried.");
    }

    private void next() {
        int done = saved + refused.size();
        onProgress.accept(done);
        if (done < zones.size() && !cancelled) {
            ZonePlan.Zone zone = zones.get(done);
            loop.when(
                    CompletableFuture.supplyAsync(zone::geoJson, loop.background())
                            .thenCompose(geoJson -> save.apply(new ZoneName(zone.name()), geoJson)),
                    stored -> {
                        saved++;
                        next();
                    },
                    failure -> onFailure(zone, failure));
        } else if (refused.size() == zones.size()) {
            result.completeExceptionally(Refusal.badInput(summary()));
        } else {
            result.complete(summary());
        }
    }

    private void onFailure(ZonePlan.Zone zone, Throwable failure) {
        String why = Futures.message(failure);
        if (failure instanceof Refusal refusal && refusal.code() == Refusal.Code.RATE_LIMITED) {
            loop.schedule(Collections.max(List.of(SHORTEST_RETRY, refusal.retryAfter())), this::next);
        } else if (failure instanceof Refusal refusal && OF_ONE_SHAPE.contains(refusal.code())) {
            refused.add(zone.name() + ": " + why);
            next();
        } else if (failure instanceof Unavailable) {
            stoppedAt = zone.name() + ": It may or may not have been saved. " + why;
            result.completeExceptionally(new Unavailable(summary() + " " + stoppedAt, failure));
        } else {
            stoppedAt = zone.name() + ": " + why;
            // A refusal promises that nothing has changed.
            result.completeExceptionally(
                    saved == 0 ? failure : new IllegalStateException(summary() + " " + stoppedAt, failure));
        }
    }
}
