package dev.muster.core.text;

import dev.muster.core.model.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads times that come from outside. */
public final class Timestamps {
    private Timestamps() {}

    /** The year has four digits, so that no store is handed a time that overflows its milliseconds. */
    public static Instant parse(String text, String field) {
        try {
            if (text.matches("\\d{4}-.*")) {
                return OffsetDateTime.parse(text).toInstant();
            }
        } catch (DateTimeParseException e) {
            // Refused below, with the form that it should have.
        }
        throw Refusal.badInput(field + " must be ISO 8601 with an offset, such as 2030-01-31T12:00:00Z.");
    }

    /** Only with the year first, because 03/04/2030 is two different days. */
    public static LocalDate date(String text, String field) {
        try {
            if (text.strip().matches("\\d{4}([-/.])\\d\\d?\\1\\d\\d?")) {
                return LocalDate.parse(
                        text.strip().replaceAll("[/.]", "-"),
                        DateTimeFormatter.ofPattern("uuuu-M-d").withResolverStyle(ResolverStyle.STRICT));
            }
        } catch (DateTimeParseException e) {
            // Refused below, with the form that it should have.
        }
        throw Refusal.badInput(field + " must be a date with the year first, such as 2030-01-31.");
    }

    /**
     * When a device measured something, capped at now. A time in the future would make every correct one look older
     * until it came.
     */
    public static Instant measured(@Nullable String timestamp, Instant now) {
        return timestamp == null ? now : Collections.min(List.of(now, parse(timestamp, "timestamp")));
    }
}
