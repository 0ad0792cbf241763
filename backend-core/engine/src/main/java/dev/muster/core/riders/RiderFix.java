package dev.muster.core.riders;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A position, when it was taken, and its accuracy in metres if that is known. */
record RiderFix(
        IndexedPosition location, Instant at, @Nullable Double accuracy) {
    /** A phone that moves between GPS and Wi-Fi changes its accuracy by about this much, and is still worth following. It also stands for an accuracy that is not known. */
    private static final double SLACK_METERS = 50;

    /** How quickly a fix goes stale: a bicycle's speed, in metres a second. */
    private static final double DRIFT = 5;

    private static final Duration RECENT = ofMinutes(15);

    /**
     * Whether this should replace the rider's position. It must not be older, nor so rough that the old one is still the better
     * guess after the time that has passed.
     */
    boolean replaces(RiderFix known) {
        Duration age = Duration.between(known.at, at);
        return !age.isNegative()
                && (accuracy == null
                        || age.compareTo(RECENT) > 0
                        || accuracy
                                <= 2 * requireNonNullElse(known.accuracy, SLACK_METERS)
                                        + SLACK_METERS
                                        + DRIFT * age.toSeconds());
    }
}
