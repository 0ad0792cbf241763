package dev.muster.core.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Futures;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands on each thread's messages once and in order, and reads from the API those that were not pushed. It blocks. */
final class CatchUp {
    private static final int PAGE = 200;

    private final Map<String, Long> had;
    /** For threads that were first heard of while behind: the number before the first push. */
    private final Map<String, Long> noLaterThan = new HashMap<>();

    private final Consumer<ChatMessage> deliver;
    private String user = "";
    private @Nullable MusterApi api;
    /** From a new connection or a failed read until the inbox has been read. */
    private boolean behind = true;

    CatchUp(Map<String, Long> had, Consumer<ChatMessage> deliver) {
        this.had = new HashMap<>(had);
        this.deliver = deliver;
    }

    void connected(String as, MusterApi through) {
        user = as;
        api = through;
        behind = true;
    }

    void pushed(ChatMessage message) {
        if (behind && !had.containsKey(message.thread())) {
            noLaterThan.putIfAbsent(message.thread(), message.seq() - 1);
            return;
        }
        had.putIfAbsent(message.thread(), message.seq() - 1);
        if (!behind) {
            readUpTo(message.thread(), message.seq() - 1);
        }
        offer(message);
    }

    /** It reads every page, because a thread that is not the latest may still be behind. */
    void readInbox() {
        String cursor = null;
        do {
            InboxPage page = Futures.join(requireNonNull(api).inbox(user, cursor));
            for (InboxPage.Entry entry : page.threads()) {
                long last =
                        entry.lastMessage() == null ? 0 : entry.lastMessage().seq();
                had.putIfAbsent(
                        entry.thread(),
                        Math.min(last - entry.unread(), noLaterThan.getOrDefault(entry.thread(), last)));
                readUpTo(entry.thread(), last);
            }
            cursor = page.next();
        } while (cursor != null);
        // One that was pushed to has moved to the inbox's first page, perhaps after that page was read.
        noLaterThan.forEach((thread, seq) -> had.putIfAbsent(thread, seq));
        noLaterThan.clear();
        behind = false;
    }

    private void readUpTo(String thread, long seq) {
        boolean wasBehind = behind;
        behind = true;
        for (long from = -1; from < last(thread) && last(thread) < seq; ) {
            from = last(thread);
            Futures.join(requireNonNull(api).messagesAfter(thread, from, PAGE)).forEach(this::offer);
        }
        behind = wasBehind;
    }

    private void offer(ChatMessage message) {
        if (message.seq() == last(message.thread()) + 1) {
            had.put(message.thread(), message.seq());
            deliver.accept(message);
        }
    }

    private long last(String thread) {
        return had.getOrDefault(thread, 0L);
    }
}
