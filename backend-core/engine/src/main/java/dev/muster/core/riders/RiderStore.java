package dev.muster.core.riders;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The durable store's pings, each rider's latest and their tags, and the daily totals of pings that are no longer kept. */
public interface RiderStore {
    String PLACE = "Rider's pings and active time";
    /**
     * The active time of pings that have been folded and dropped.
     *
     * @param through the last ping that is counted in it; the start of 1970 if none is
     */
    record Totals(Map<LocalDate, Long> seconds, Instant through) {
        public static Totals of(List<Totals> days) {
            Map<LocalDate, Long> seconds = new HashMap<>();
            days.forEach(day -> seconds.putAll(day.seconds()));
            return new Totals(
                    seconds,
                    days.stream()
                            .map(Totals::through)
                            .max(Comparator.naturalOrder())
                            .orElse(Instant.EPOCH));
        }
    }

    /** Keyed by rider and time, so it is safe to repeat. A rider's latest is replaced only by a later one. */
    CompletableFuture<Void> save(List<Ping> pings);

    /** Saves a ping among the rider's others, and never as their latest. */
    CompletableFuture<Void> saveLate(Ping ping);

    CompletableFuture<Optional<Ping>> latest(UserId rider);

    /** Of the last ping at or before a time. */
    CompletableFuture<Optional<ActivePeriod>> periodAt(UserId rider, Instant time);

    /** The latest ping of each rider, in an order of the store's own. A short page is the last. */
    CompletableFuture<List<Ping>> riders(@Nullable UserId after, int most);

    /** Oldest first, from one time and before another. */
    CompletableFuture<List<ActivePeriod>> periods(UserId rider, Instant from, Instant before, int most);

    CompletableFuture<Totals> totals(UserId rider);

    /** Writes these days together, each only over a total with an earlier {@code through}. */
    CompletableFuture<Void> saveTotals(UserId rider, Totals days);

    CompletableFuture<Void> dropPings(UserId rider, Instant through);

    /** Writes them only over a lower version. */
    CompletableFuture<Void> saveTags(Tags.OfRider tags);

    /** In an order of the store's own. A short page is the last. */
    CompletableFuture<List<Tags.OfRider>> tags(@Nullable UserId after, int most);

    UserDataSite userData();
}
