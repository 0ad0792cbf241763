package dev.muster.core.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The constants of each {@link WireEnum} by their words, computed once. */
final class WireEnumIndex extends ClassValue<Map<String, WireEnum>> {
    static final WireEnumIndex OF = new WireEnumIndex();

    private static final Map<String, String> WORDS = new ConcurrentHashMap<>();

    private WireEnumIndex() {}

    static String wordFor(String constant) {
        String word = WORDS.get(constant);
        return word != null
                ? word
                : WORDS.computeIfAbsent(
                        constant, name -> name.toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    @Override
    protected Map<String, WireEnum> computeValue(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(WireEnum.class::cast)
                .collect(Collectors.toMap(WireEnum::word, constant -> constant));
    }
}
