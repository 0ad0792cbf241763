package dev.muster.core.events;

import dev.muster.core.model.NodeId;
import dev.muster.core.model.WireEnum;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something that the fleet owes the receivers, written down in the live store so that it outlives the node that knows of it.
 *
 * @param id makes each one unique, so that paying one never removes a later one
 * @param holder a node that may yet make it unnecessary. The debt is due once that node has gone, or at once if it has none
 */
public record Debt(Kind kind, String id, @Nullable NodeId holder) {
    /** The names are stored, so never rename one. */
    public enum Kind implements WireEnum {
        /** Accounts are marked as unsent, and no node or roster knows which. */
        SWEEP,
        /** Transitions may have left no mark. */
        RESYNC
    }

    /** Empty for a line that only a later version can read. */
    public static Optional<Debt> parse(String line) {
        String[] words = line.split(" ", -1);
        return words.length < 2
                ? Optional.empty()
                : WireEnum.parse(Kind.class, words[0])
                        .map(kind -> new Debt(
                                kind,
                                words[1],
                                words.length < 3 ? null : NodeId.parse(words[2]).orElse(null)));
    }

    public String line() {
        return kind.word() + " " + id + (holder == null ? "" : " " + holder);
    }
}
