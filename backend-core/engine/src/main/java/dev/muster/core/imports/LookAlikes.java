package dev.muster.core.imports;

import dev.muster.core.text.Hashes;
import dev.muster.core.text.Json;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;

/** Notices ids that differ only in how they are written. They stay different users, so this only warns. */
final class LookAlikes {
    private static final int SHOWN = 3;
    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");
    private static final Pattern LEADING_ZEROS = Pattern.compile("^0+(?=\\d+$)");

    /** The folded forms of the ids that are not their own folded form. */
    private final LongOpenHashSet folded = new LongOpenHashSet();

    private final List<String> examples = new ArrayList<>();
    private long count;

    /** Takes each id once. {@code isKnown} says whether an id with that hash came before. */
    void add(String id, long line, LongPredicate isKnown) {
        String form = fold(id);
        long hash = Hashes.of(form);
        boolean alike = form.equals(id) ? folded.contains(hash) : !folded.add(hash) || isKnown.test(hash);
        if (alike && count++ < SHOWN) {
            examples.add(Json.write(id) + " on line " + line);
        }
    }

    Optional<String> warning() {
        return count == 0
                ? Optional.empty()
                : Optional.of("Warning: " + count + (count == 1 ? " id looks" : " ids look") + " like an earlier one: "
                        + String.join(", ", examples) + (count > SHOWN ? " and more" : "")
                        + ". Ids are exact, so a difference in Unicode form, letter case, invisible characters or leading"
                        + " zeros makes a different user.");
    }

    private static String fold(String id) {
        String visible = id.chars().allMatch(c -> c < 128)
                ? id
                : INVISIBLE
                        .matcher(Normalizer.normalize(id, Normalizer.Form.NFKC))
                        .replaceAll("")
                        .strip();
        return (visible.startsWith("0") ? LEADING_ZEROS.matcher(visible).replaceFirst("") : visible)
                .toLowerCase(Locale.ROOT);
    }
}
