package dev.muster.core.imports;

import java.util.Arrays;
import java.util.regex.Pattern;

/** What a value looks like. The two columns of ids have the same shape, and a header differs from what is below it. */
enum Shape {
    EMPTY(""),
    INTEGER("-?\\d+"),
    DATE(
            "(\\d{4}([-/.])\\d\\d?\\2\\d\\d?|\\d\\d?([-/.])\\d\\d?\\3\\d{4}|\\d\\d?/\\d\\d?/\\d\\d|\\d\\d?:\\d\\d(:\\d\\d)?)([T ,].*)?"),
    DECIMAL("[-+]?\\d*[.,]\\d+([eE][-+]?\\d+)?"),
    BOOLEAN("(?i)true|false"),
    /** A UUID, a hash or a database's object id. */
    HEX("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{XDigit}{24,}"),
    EMAIL("[^@\\s]+@[^@\\s]+\\.[^@\\s]+"),
    TEXT("(?s).*");

    private final Pattern pattern;

    Shape(String pattern) {
        this.pattern = Pattern.compile(pattern);
    }

    static Shape of(String value) {
        return Arrays.stream(values())
                .filter(shape -> shape.fits(value))
                .findFirst()
                .orElse(TEXT);
    }

    boolean fits(String value) {
        return pattern.matcher(value).matches();
    }

    /** Whether no name or word has this shape. */
    boolean isFormal() {
        return this != TEXT && this != EMPTY;
    }
}
