package dev.muster.core.model;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** The constants of each {@link Worded} enum by their words, worked out once. */
final class Vocabulary extends ClassValue<Map<String, Worded>> {
    static final Vocabulary OF = new Vocabulary();

    private Vocabulary() {}

    @Override
    protected Map<String, Worded> computeValue(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(Worded.class::cast)
                .collect(Collectors.toMap(Worded::word, constant -> constant));
    }
}
