package dev.muster.console.screen.riders;

import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.RiderQueries;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Which online riders to list. A null status or zone stands for any, and a rider must have all of the tags. */
record RiderFilter(
        @Nullable RiderStatus status,
        List<String> tags,
        @Nullable ZoneName zone) {
    static final RiderFilter NONE = new RiderFilter(null, List.of(), null);

    /** Reads tags that are typed with commas or spaces between them. */
    static List<String> parseTags(String typed) {
        return Arrays.stream(typed.split("[,\\s]+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    boolean isSet() {
        return !equals(NONE);
    }

    CompletableFuture<RiderQueries.MatchingRiders> list(RiderQueries queries) {
        return zone == null ? queries.matching(joinedTags(), status) : queries.inZone(zone, joinedTags(), status);
    }

    /** The status plays no part, because only free riders are ever offered. */
    CompletableFuture<RiderQueries.NearRiders> nearest(RiderQueries queries, Position from) {
        return queries.nearest(from, joinedTags(), zone);
    }

    private @Nullable String joinedTags() {
        return tags.isEmpty() ? null : String.join(",", tags);
    }
}
