package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeliveryReport;
import dev.muster.core.ops.DeliveryReport.Outcome;
import dev.muster.core.ops.DeliveryReport.WebhookOutcome;
import dev.muster.core.ops.DeliveryReport.WebhookReport;
import dev.muster.core.ops.UserMoment;
import dev.muster.core.threads.NotificationStore;
import dev.muster.core.threads.ThreadInfo;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The evidence about one message and one user, and what may be concluded from it.
 *
 * @param member null if the user is not in the thread now
 * @param position as it is stored; null if the thread was never listed under the user
 * @param attempt null if no outcome of the webhook is recorded
 */
record DeliveryFacts(
        UserId user,
        ThreadId thread,
        long seq,
        Instant sentAt,
        @Nullable UserId from,
        boolean direct,
        int members,
        ThreadInfo.@Nullable ThreadMember member,
        @Nullable Long position,
        UserMoment moment,
        @Nullable Boolean blocked,
        NotificationStore.@Nullable Attempt attempt,
        FleetSettings fleet) {

    DeliveryReport report(long lastSeq) {
        Outcome outcome = outcome();
        return new DeliveryReport(
                thread,
                user,
                seq,
                lastSeq,
                sentAt,
                from,
                outcome,
                conclusion(outcome) + remarks(),
                member != null,
                member == null ? null : Long.valueOf(readSeq()),
                moment,
                member == null ? null : Boolean.valueOf(member.muted()),
                blocked,
                attempt == null ? unrecorded(outcome) : recorded(attempt));
    }

    private long readSeq() {
        return Math.max(0, requireNonNullElse(position, 0L));
    }

    private Outcome outcome() {
        if (user.equals(from)) {
            return Outcome.OWN;
        } else if (member == null) {
            return Outcome.NOT_A_MEMBER;
        } else if (seq <= member.joinedAfter()) {
            return Outcome.BEFORE_JOINING;
        } else if (seq <= readSeq()) {
            return Outcome.READ;
        }
        return moment.connected() == null ? Outcome.UNKNOWN : moment.connected() ? Outcome.CONNECTED : Outcome.OFFLINE;
    }

    private String conclusion(Outcome outcome) {
        return switch (outcome) {
            case OWN -> user + " sent this message.";
            case READ ->
                "It counts as read: " + user + " is up to message " + readSeq()
                        + ", by marking it read or by sending it.";
            case NOT_A_MEMBER ->
                position == null
                        ? "It did not arrive: " + user + " has never been in this thread."
                        : user + " is not in this thread now. Whether they were when it was sent is not known.";
            case BEFORE_JOINING ->
                "It was sent before " + user + " last joined, after message "
                        + requireNonNull(member).joinedAfter() + ", so it does not count as unread.";
            case CONNECTED ->
                "Unread. " + user + " was connected when it was sent, so a push was due"
                        + (fleet.mayBeALargeGroup(members) ? ", if the device was following this large group" : "")
                        + ". Whether the app got it is not known, because a push has no receipt.";
            case OFFLINE ->
                "Unread, and not pushed: " + user
                        + " was not connected when it was sent. The app must fetch it after it next connects.";
            case UNKNOWN -> "Unread. Whether it was pushed is not known.";
        };
    }

    private String remarks() {
        return (from == null ? " It has since been deleted, or its sender erased." : "")
                + (Boolean.TRUE.equals(blocked)
                        ? " " + user + " now blocks " + from
                                + (direct ? ", whose further sends are refused." : ", so the app may hide it.")
                        : "");
    }

    private static WebhookReport recorded(NotificationStore.Attempt attempt) {
        String tries = attempt.tries() + (attempt.tries() == 1 ? " try" : " tries");
        return switch (attempt.outcome()) {
            case TAKEN -> recorded(attempt, WebhookOutcome.TAKEN, "Taken by your backend, after " + tries + ".");
            case RETRYING ->
                recorded(attempt, WebhookOutcome.RETRYING, "The first try failed, and no later one has succeeded yet.");
            case FAILED -> recorded(attempt, WebhookOutcome.FAILED, "Given up: your backend failed all " + tries + ".");
            case DROPPED ->
                recorded(attempt, WebhookOutcome.DROPPED, "Dropped unsent, because threads.webhook-queue was full.");
        };
    }

    private static WebhookReport recorded(NotificationStore.Attempt attempt, WebhookOutcome outcome, String text) {
        return new WebhookReport(outcome, attempt.tries(), attempt.at(), text);
    }

    /** With no record, the rules by which a node decides to call the webhook give the likely reason. */
    private WebhookReport unrecorded(Outcome outcome) {
        if (fleet.hasNoWebhook()) {
            return unrecorded(WebhookOutcome.NOT_SET, "No node has threads.webhook set.");
        } else if (outcome == Outcome.OWN) {
            return unrecorded(WebhookOutcome.NOT_CALLED, "Not called: a sender is not notified.");
        } else if (moment.connected() == null) {
            return unrecorded(WebhookOutcome.UNKNOWN, "Not known: its outcomes are kept only for presence.history.");
        } else if (member == null || outcome == Outcome.BEFORE_JOINING) {
            return unrecorded(WebhookOutcome.NOT_CALLED, "No call is recorded. Only members are notified.");
        } else if (moment.connected()) {
            return unrecorded(WebhookOutcome.NOT_CALLED, "Not called: it is only for members who are offline.");
        } else if (member.muted()) {
            return unrecorded(WebhookOutcome.NOT_CALLED, "No call is recorded, and the thread is muted.");
        } else if (Boolean.TRUE.equals(blocked) && !direct) {
            return unrecorded(WebhookOutcome.NOT_CALLED, "No call is recorded, and the sender is blocked.");
        }
        return unrecorded(
                WebhookOutcome.UNKNOWN,
                "Not known: no call is recorded. It may be waiting or lost with its node, or the thread was muted then, or the user came back before their lease ended.");
    }

    private static WebhookReport unrecorded(WebhookOutcome outcome, String text) {
        return new WebhookReport(outcome, null, null, text);
    }
}
