package dev.muster.core.presence;

import java.time.Duration;
import java.time.Instant;

/** Last seen as English text, for a client that does not format it itself. */
public final class LastSeenText {
    private LastSeenText() {}

    public static String of(Instant lastSeen, Instant now) {
        Duration ago = Duration.between(lastSeen, now);
        if (ago.toMinutes() < 1) {
            return "last seen just now";
        } else if (ago.toHours() < 1) {
            return ago(ago.toMinutes(), "minute");
        } else if (ago.toDays() < 1) {
            return ago(ago.toHours(), "hour");
        }
        return ago(ago.toDays(), "day");
    }

    private static String ago(long count, String unit) {
        return "last seen " + count + " " + unit + (count == 1 ? "" : "s") + " ago";
    }
}
