package dev.muster.core.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a user's past positions, oldest first.
 *
 * @param next where the following page starts; null after the last
 */
public record Trail(List<Step> points, @Nullable Instant next) {
    /** Where they were, and when. */
    public record Step(double latitude, double longitude, Instant at) {}
}
