package dev.muster.console.data;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The latest result of a {@link Feed}, and whether it is up to date. */
public sealed interface FeedState<T> {
    /** The first poll has not finished yet. */
    record Loading<T>() implements FeedState<T> {}

    record Fresh<T>(T latest, Instant at) implements FeedState<T> {}

    /** The latest poll failed or is overdue. This holds the result of the last one that succeeded. */
    record Stale<T>(T latest, Instant at, Duration age, String why) implements FeedState<T> {}

    /** The poll was not permitted. {@code why} names the missing permission. */
    record Denied<T>(String why, boolean needsToken) implements FeedState<T> {}

    /** The latest poll failed, and there is no earlier result to show. */
    record Failed<T>(String why) implements FeedState<T> {}

    /** Returns the value, whether fresh or stale. */
    default Optional<T> value() {
        return this instanceof Stale<T> stale ? Optional.of(stale.latest()) : fresh();
    }

    default Optional<T> fresh() {
        return this instanceof Fresh<T> fresh ? Optional.of(fresh.latest()) : Optional.empty();
    }

    /** Returns why the latest poll failed, if it did. */
    default Optional<String> problem() {
        if (this instanceof Stale<T> stale) {
            return Optional.of(stale.why());
        } else if (this instanceof Denied<T> denied) {
            return Optional.of(denied.why());
        }
        return this instanceof Failed<T> missing ? Optional.of(missing.why()) : Optional.empty();
    }

    /** Returns the state that follows this one when a poll fails. */
    default FeedState<T> afterFailure(Throwable failure, Instant now) {
        String why = Futures.message(failure);
        if (failure instanceof Refusal refusal
                && (refusal.code() == Refusal.Code.FORBIDDEN || refusal.code() == Refusal.Code.UNAUTHORIZED)) {
            return new Denied<>(why, refusal.code() == Refusal.Code.UNAUTHORIZED);
        } else if (this instanceof Fresh<T> fresh) {
            return new Stale<>(fresh.latest(), fresh.at(), Duration.between(fresh.at(), now), why);
        }
        return this instanceof Stale<T> stale
                ? new Stale<>(stale.latest(), stale.at(), Duration.between(stale.at(), now), why)
                : new Failed<>(why);
    }

    /**
     * Returns the state to show while a feed that was paused is read again. An old failure is dropped, because its
     * cause, such as an expired token, may have gone.
     */
    default FeedState<T> afterPause(Duration staysFresh, Instant now) {
        if (this instanceof Fresh<T> fresh && !fresh.at().plus(staysFresh).isBefore(now)) {
            return this;
        }
        return value().isPresent() ? afterFailure(new Unavailable("Reading again…"), now) : new Loading<>();
    }
}
