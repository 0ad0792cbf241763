package dev.muster.core.riders;

import dev.muster.core.model.Position;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a phone app sent, whichever app it was. A report is a sign of life even if it brings no position.
 *
 * @param createdAt when the report was made, if the app says so apart from the time of its fix
 * @param heartbeat whether the app marked it as sent by a timer, with a fix that may be old
 * @param fixAt the time of the fix, or of the report if that is the only time it has
 * @param position null if it has none, or one that is not valid
 * @param accuracy in metres; null if the app does not know
 * @param locked false if the app says that its receiver had no fix
 */
public record PhoneReport(
        @Nullable Instant createdAt,
        boolean heartbeat,
        @Nullable Instant fixAt,
        @Nullable Position position,
        @Nullable Double accuracy,
        boolean locked) {}
