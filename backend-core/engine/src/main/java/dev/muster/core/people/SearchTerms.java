package dev.muster.core.people;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Ids;
import dev.muster.core.model.UserId;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The texts under which a user is found: their id, and their name from each word on. "Ada King" gives {@code ada king}
 * and {@code king}, so a question of several words is still one range of the index.
 */
public final class SearchTerms {
    /** In characters. It keeps the terms of a long name from growing with the square of its length. */
    private static final int LONGEST = Ids.MAX_LENGTH;

    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}\\p{Cc}]+");

    /** After a space, or at a letter or digit that follows punctuation, as in Mary-Jane. */
    private static final Pattern WORD_START = Pattern.compile("(?<![^ ])[^ ]|(?<![\\p{L}\\p{N}\\p{M}])[\\p{L}\\p{N}]");

    private SearchTerms() {}

    public static Set<String> of(UserId user, @Nullable String name) {
        return whole(user, name).map(SearchTerms::cut).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether a question that has been {@link #fold folded} finds this user. */
    static boolean match(String question, UserId user, @Nullable String name) {
        return whole(user, name).anyMatch(term -> term.startsWith(question));
    }

    /**
     * One spelling for all letter cases. Going through upper case joins ß with ss. The two replacements undo what lower
     * case makes of a Greek sigma at a word's end, and of the Turkish İ.
     */
    static String fold(String text) {
        String lower = text.toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT)
                .replace('ς', 'σ')
                .replace("i\u0307", "i");
        return SPACES.matcher(Normalizer.normalize(lower, Normalizer.Form.NFC))
                .replaceAll(" ")
                .strip();
    }

    static String cut(String term) {
        return term.codePointCount(0, term.length()) <= LONGEST
                ? term
                : term.substring(0, term.offsetByCodePoints(0, LONGEST));
    }

    private static Stream<String> whole(UserId user, @Nullable String name) {
        String words = fold(requireNonNullElse(name, ""));
        return Stream.concat(
                        Stream.of(fold(user.value())),
                        WORD_START.matcher(words).results().map(word -> words.substring(word.start())))
                .filter(term -> !term.isEmpty());
    }
}
