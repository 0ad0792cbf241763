package dev.muster.core.api;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Decodes a query or a form from a phone app. People type these as templates, so a mistyped placeholder such as
 * {@code %SPEED} arrives as it was written. A {@code %} that starts no escape is read as itself, as a browser reads it.
 */
final class LenientForm {
    private static final Pattern BARE_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    private LenientForm() {}

    /** Returns each field's values in the order sent. Any text can be decoded. */
    static Map<String, List<String>> decode(String text) {
        return new QueryStringDecoder(BARE_PERCENT.matcher(text).replaceAll("%25"), false).parameters();
    }
}
