package dev.muster.core.threads;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Refusal;
import java.time.Instant;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in an inbox, which is ordered by latest message first, and then by thread id. */
public record InboxKey(Instant at, String thread) implements Comparable<InboxKey> {
    /** Before every thread. */
    public static final InboxKey START = new InboxKey(Instant.parse("9999-12-31T23:59:59Z"), "");

    private static final Pattern CURSOR = Pattern.compile("(\\d{1,17})-(\\w+)");
    private static final Comparator<InboxKey> ORDER =
            Comparator.comparing(InboxKey::at).reversed().thenComparing(InboxKey::thread);

    static InboxKey ofCursor(String cursor) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
            throw Refusal.badInput("cursor must be the next of an earlier page.");
        }
        return new InboxKey(Clock.ofMicros(Long.parseLong(parts.group(1))), parts.group(2));
    }

    String cursor() {
        return Clock.micros(at) + "-" + thread;
    }

    @Override
    public int compareTo(InboxKey other) {
        return ORDER.compare(this, other);
    }
}
