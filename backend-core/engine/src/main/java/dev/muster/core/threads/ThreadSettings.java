package dev.muster.core.threads;

import dev.muster.core.model.WireEnum;

/**
 * The deployment's rules for threads.
 *
 * @param channelAbove a thread with more members than this is delivered on a channel of its own
 * @param textBytes the longest message, in UTF-8
 * @param webhookQueue how many notifications may wait for the webhook
 * @param threads how many one user may be in; 0 for any number
 * @param invitations how many memberships of others one user may make in a day; 0 for any number
 */
public record ThreadSettings(
        int channelAbove,
        int members,
        int textBytes,
        int webhookQueue,
        Audience audience,
        int threads,
        int invitations) {
    /** Whom a user may open a thread with, or add to one. The service role is never restricted. */
    public enum Audience implements WireEnum {
        ANYONE,
        FRIENDS,
        NONE
    }

    /** Whether a thread is large enough to be delivered on a channel of its own, instead of to each member's node. */
    boolean hasChannel(ThreadInfo info) {
        return info.members().size() > channelAbove;
    }

    boolean hasChannel(ThreadHead head) {
        return head.members() > channelAbove;
    }
}
