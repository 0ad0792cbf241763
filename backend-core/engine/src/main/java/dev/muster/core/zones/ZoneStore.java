package dev.muster.core.zones;

import dev.muster.core.model.ZoneName;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The durable store's zones. Each write is safe to repeat, and the last one wins. */
public interface ZoneStore {
    /**
     * A zone as it is stored, and as nodes are told of it.
     *
     * @param version the time of the change, in microseconds
     * @param geoJson as it was given; null in the news of a deletion
     */
    record Stored(ZoneName zone, long version, @Nullable String geoJson) {}

    record Version(ZoneName zone, long version) {}

    CompletableFuture<Void> put(Stored zone);

    CompletableFuture<Void> delete(ZoneName zone);

    CompletableFuture<Optional<Stored>> get(ZoneName zone);

    /** Of every zone, in any order. */
    CompletableFuture<List<Version>> versions();
}
