package dev.muster.core.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;

/**
 * An enum whose constants are written in lower case with dashes, such as {@code grace-ended}: in JSON, in stores and on
 * screens. That spelling is the constant's {@link #word}.
 */
public interface WireEnum {
    String name();

    @JsonValue
    default String word() {
        return WireEnumIndex.wordFor(name());
    }

    static <E extends Enum<E> & WireEnum> Optional<E> parse(Class<E> type, String word) {
        return Optional.ofNullable(WireEnumIndex.OF.get(type).get(word)).map(type::cast);
    }
}
