package dev.muster.core.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a user's threads, latest first.
 *
 * @param next the cursor of the following page; null after the last
 */
public record InboxPage(List<Entry> threads, @Nullable String next) {
    /**
     * One thread, with this user's unread count and mute setting.
     *
     * @param with the other member of a direct thread
     */
    public record Entry(
            String thread,
            @Nullable String title,
            @Nullable String with,
            long unread,
            boolean muted,
            @Nullable ChatMessage lastMessage) {}
}
