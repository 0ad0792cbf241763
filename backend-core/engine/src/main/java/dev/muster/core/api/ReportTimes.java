package dev.muster.core.api;

import dev.muster.core.model.Refusal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the times that phone apps write: seconds or milliseconds since 1970, or a date and a time of day. */
final class ReportTimes {
    /** As seconds this is the year 5138, and as milliseconds 1973, so the size of a time tells its unit. */
    private static final double MILLISECONDS_FROM = 1e11;

    /**
     * A time with no offset is in UTC, which is what a GPS receiver gives. Traccar reads it in its server's zone, but
     * nodes in different zones must agree on a report's time. The lenient offset takes +01, +0100 and +01:00.
     */
    private static final DateTimeFormatter DATE_TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .parseLenient()
            .optionalStart()
            .appendOffset("+HH", "Z")
            .optionalEnd()
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private ReportTimes() {}

    /** Returns null if the text is not a time. */
    static @Nullable Instant parse(String text) {
        try {
            return text.matches("\\d{4}-.*") ? dateTime(text) : sinceEpoch(ApiRequest.decimal(text, "timestamp"));
        } catch (DateTimeParseException | Refusal e) {
            return null;
        }
    }

    /** A space may stand for the T. So may a plus, and the reverse in an offset, since a form encodes one as the other. */
    private static Instant dateTime(String text) {
        String iso = text.replace(' ', '+').replaceFirst("^(.{10})\\+", "$1T").replaceFirst("\\+([-+])", "$1");
        return OffsetDateTime.parse(iso, DATE_TIME).toInstant();
    }

    private static @Nullable Instant sinceEpoch(double number) {
        return number < 0
                ? null
                : Instant.ofEpochMilli(Math.round(number < MILLISECONDS_FROM ? number * 1000 : number));
    }
}
