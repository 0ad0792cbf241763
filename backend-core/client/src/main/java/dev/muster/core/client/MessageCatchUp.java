package dev.muster.core.client;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Delivers each thread's messages once and in order, and fetches from the API those that were not pushed. Its methods
 * block.
 */
final class MessageCatchUp {
    private static final int PAGE = 200;
    private static final int MAX_WAITS = 5;

    private final Map<String, Long> lastDelivered;
    /** For each thread whose first push arrived while {@code behind}: the sequence number just before that push. */
    private final Map<String, Long> beforeFirstPush = new HashMap<>();

    private final Consumer<ChatMessage> deliver;
    private String user = "";
    private @Nullable MusterApi api;
    /** True while messages may have been missed: from a new connection or a failed read, until the inbox has been read. */
    private boolean behind = true;

    MessageCatchUp(Map<String, Long> lastDelivered, Consumer<ChatMessage> deliver) {
        this.lastDelivered = new HashMap<>(lastDelivered);
        this.deliver = deliver;
    }

    void connected(String userId, MusterApi client) {
        user = userId;
        api = client;
        behind = true;
    }

    void pushed(ChatMessage message) {
        if (behind && !lastDelivered.containsKey(message.thread())) {
            beforeFirstPush.putIfAbsent(message.thread(), message.seq() - 1);
            return;
        }
        lastDelivered.putIfAbsent(message.thread(), message.seq() - 1);
        if (!behind) {
            readUpTo(message.thread(), message.seq() - 1);
        }
        deliverIfNext(message);
    }

    /**
     * Delivers what was missed in every thread. It reads all the inbox's pages, because an older thread may have missed
     * messages too.
     */
    void readInbox() {
        String cursor = null;
        do {
            String after = cursor;
            InboxPage page = read(client -> client.inbox(user, after));
            for (InboxPage.Entry entry : page.threads()) {
                long last =
                        entry.lastMessage() == null ? 0 : entry.lastMessage().seq();
                lastDelivered.putIfAbsent(
                        entry.thread(),
                        Math.min(last - entry.unread(), beforeFirstPush.getOrDefault(entry.thread(), last)));
                readUpTo(entry.thread(), last);
            }
            cursor = page.next();
        } while (cursor != null);
        // A thread that got a push has moved to the inbox's first page, perhaps after that page was read.
        beforeFirstPush.forEach((thread, seq) -> lastDelivered.putIfAbsent(thread, seq));
        beforeFirstPush.clear();
        behind = false;
    }

    private void readUpTo(String thread, long seq) {
        boolean wasBehind = behind;
        behind = true;
        for (long from = -1; from < last(thread) && last(thread) < seq; ) {
            from = last(thread);
            read(client -> client.messagesAfter(thread, last(thread), PAGE)).forEach(this::deliverIfNext);
        }
        behind = wasBehind;
    }

    /**
     * Waits and retries when rate-limited. Starting over would use up each new allowance on pages that were already read.
     */
    private <T> T read(Function<MusterApi, CompletableFuture<T>> request) {
        for (int waits = 0; ; waits++) {
            try {
                return request.apply(requireNonNull(api)).join();
            } catch (CompletionException e) {
                MusterException refused = MusterException.of(e);
                if (refused.retryAfter().isZero() || waits == MAX_WAITS) {
                    throw refused;
                }
                new CompletableFuture<Boolean>()
                        .completeOnTimeout(true, refused.retryAfter().toMillis(), TimeUnit.MILLISECONDS)
                        .join();
            }
        }
    }

    private void deliverIfNext(ChatMessage message) {
        if (message.seq() == last(message.thread()) + 1) {
            lastDelivered.put(message.thread(), message.seq());
            deliver.accept(message);
        }
    }

    private long last(String thread) {
        return lastDelivered.getOrDefault(thread, 0L);
    }
}
