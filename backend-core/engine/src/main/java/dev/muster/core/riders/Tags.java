package dev.muster.core.riders;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Json;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words that describe a rider, such as {@code van} or {@code cold}: in lower case, in order, and each once. */
public record Tags(@JsonValue List<String> words) {
    public static final int MOST = 16;

    private static final int MAX_LENGTH = 64;
    private static final Pattern WORD = Pattern.compile("[^\\p{Z}\\p{C},]{1," + MAX_LENGTH + "}");

    public static final Tags NONE = new Tags(List.of());

    /** One rider's tags, as they are stored. Of two versions the higher wins, so a rider who has none left keeps an entry. */
    public record OfRider(UserId rider, Tags tags, long version) {}

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Tags {
        words = Json.requiredList(words, "tags").stream()
                .map(word -> Normalizer.normalize(word.strip().toLowerCase(Locale.ROOT), Normalizer.Form.NFC))
                .distinct()
                .sorted()
                .toList();
        if (words.size() > MOST) {
            throw new Refusal(Refusal.Code.LIMIT_EXCEEDED, "A rider has at most " + MOST + " tags.");
        } else if (!words.stream().allMatch(WORD.asMatchPredicate())) {
            throw Refusal.badInput(
                    "Each of the tags is one word of up to " + MAX_LENGTH + " characters, with no comma.");
        }
    }

    /** From words with commas or spaces between them. */
    public static Tags parse(@Nullable String text) {
        return text == null
                ? NONE
                : new Tags(Arrays.stream(text.split("[,\\s]+", -1))
                        .filter(word -> !word.isEmpty())
                        .toList());
    }

    public boolean isEmpty() {
        return words.isEmpty();
    }

    public boolean hasAll(Tags wanted) {
        return words.containsAll(wanted.words);
    }

    /** As {@link #parse} reads it. */
    @Override
    public String toString() {
        return String.join(",", words);
    }
}
