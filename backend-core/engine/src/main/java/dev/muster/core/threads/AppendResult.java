package dev.muster.core.threads;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.ThreadId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The outcome of appending some drafts to a thread.
 *
 * @param seqs each draft's sequence number, in their order
 * @param fresh the messages that this call wrote, without the repeats that it found already stored
 * @param previousAt the time of the message before the first fresh one, if there is one
 */
public record AppendResult(List<Long> seqs, List<Message> fresh, Instant previousAt) {
    /**
     * Works out what appending drafts at a head must write. Every store uses this, so that all number messages alike. A
     * later message never has an earlier time.
     *
     * @param known the sequence numbers of the drafts that the thread already holds, by key
     */
    public static AppendResult plan(
            ThreadId thread, ThreadHead head, Map<String, Long> known, List<Draft> drafts, Instant now) {
        Instant at = Collections.max(List.of(head.at(), now.truncatedTo(ChronoUnit.MICROS)));
        Map<String, Long> seqs = new HashMap<>(known);
        List<Message> fresh = new ArrayList<>();
        for (Draft draft : drafts) {
            long seq = head.seq() + fresh.size() + 1;
            if (seqs.putIfAbsent(draft.key(), seq) == null) {
                fresh.add(new Message(thread, seq, draft.from(), draft.text(), at));
            }
        }
        return new AppendResult(
                drafts.stream()
                        .map(draft -> requireNonNull(seqs.get(draft.key())))
                        .toList(),
                fresh,
                head.at());
    }

    /** The key of one of the fresh messages. */
    public String keyOf(Message message, List<Draft> drafts) {
        return drafts.get(seqs.indexOf(message.seq())).key();
    }

    public Message last() {
        return fresh.get(fresh.size() - 1);
    }
}
