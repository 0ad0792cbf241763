package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one message's way to one member. It never holds the message's text. Muster stores no receipt for
 * a push, so the read position is the only sign that a message arrived.
 *
 * @param from null once the message has been deleted or its sender erased
 * @param text the conclusion, in a few sentences
 * @param member whether the user is in the thread now
 * @param readSeq the last message that they have marked as read; null if they are no member
 * @param moment whether they were connected when the message was sent
 * @param muted as it is now, since a mute has no history; null if they are no member
 * @param blocked whether they block the sender now; null if the sender is not known
 */
@SchemaName("DeliveryReport")
public record DeliveryReport(
        ThreadId thread,
        UserId user,
        long seq,
        long lastSeq,
        Instant sentAt,
        @Nullable UserId from,
        Outcome outcome,
        String text,
        boolean member,
        @Nullable Long readSeq,
        UserMoment moment,
        @Nullable Boolean muted,
        @Nullable Boolean blocked,
        WebhookReport webhook) {

    public enum Outcome implements WireEnum {
        /** They sent it themselves. */
        OWN,
        READ,
        NOT_A_MEMBER,
        BEFORE_JOINING,
        /** Unread, although a device was connected. */
        CONNECTED,
        /** Unread, and no device was connected. */
        OFFLINE,
        /** Unread, and whether a device was connected is not known. */
        UNKNOWN
    }

    public enum WebhookOutcome implements WireEnum {
        TAKEN,
        RETRYING,
        FAILED,
        DROPPED,
        /** Muster had no reason to call it. */
        NOT_CALLED,
        NOT_SET,
        UNKNOWN
    }

    /** {@code tries} and {@code at} are null unless the outcome was recorded. */
    @SchemaName("DeliveryReportWebhook")
    public record WebhookReport(
            WebhookOutcome outcome,
            @Nullable Integer tries,
            @Nullable Instant at,
            String text) {}
}
