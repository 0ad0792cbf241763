package dev.muster.core.model;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** The constants of each {@link WireEnum} by their words, computed once. */
final class WireEnumIndex extends ClassValue<Map<String, WireEnum>> {
    static final WireEnumIndex OF = new WireEnumIndex();

    private WireEnumIndex() {}

    @Override
    protected Map<String, WireEnum> computeValue(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(WireEnum.class::cast)
                .collect(Collectors.toMap(WireEnum::word, constant -> constant));
    }
}
