package dev.muster.console.text;

import dev.muster.core.model.Refusal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the times, lengths of time and zones that a user types. A time is in {@link Formats#zone} unless it names one. */
public final class Moments {
    private static final Pattern LENGTH =
            Pattern.compile("(?i)(\\d{1,6})\\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)");
    private static final Pattern AGO = Pattern.compile("(?i)(.+?)\\s+ago");
    private static final Pattern TWELVE_HOUR =
            Pattern.compile("(?i)(?<![\\d:])(0?[1-9]|1[0-2])((?::\\d\\d){0,2})\\s*([ap])m\\b");
    private static final Pattern IN = Pattern.compile("(?i)in\\s+(.+)");
    private static final Pattern CLOCK =
            Pattern.compile("(?i)(?:(?<day>\\d{4}-\\d\\d-\\d\\d|today|yesterday|tomorrow)(?:T|\\s+))?"
                    + "(?<time>\\d?\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)\\s*(?<zone>[A-Z+-]\\S*)?");
    private static final Pattern DAY = Pattern.compile("(?i)\\d{4}-\\d\\d-\\d\\d|today|yesterday|tomorrow");

    private Moments() {}

    /**
     * Reads {@code now}, {@code 15m ago}, {@code 03:20}, {@code yesterday 14:00}, {@code 2026-03-01 03:20:15}, or any
     * of those times with a zone after it, as in ISO 8601. A time with no day is the latest one up to {@code now}.
     */
    public static Instant parse(String typed, Instant now) {
        return parse(typed, now, today -> today.toInstant().isAfter(now) ? today.minusDays(1) : today, now);
    }

    /** As {@link #parse}, for the end of a range: a time with no day is the first one from {@code start} on. */
    public static Instant parseEnd(String typed, Instant start, Instant now) {
        return parse(typed, start, sameDay -> sameDay.toInstant().isBefore(start) ? sameDay.plusDays(1) : sameDay, now);
    }

    /** As {@link #parse}, for what has yet to happen: also {@code in 2h}, and a time with no day is the next one. */
    public static Instant parseFuture(String typed, Instant now) {
        Matcher wait = IN.matcher(typed.strip());
        Instant time;
        try {
            time = wait.matches()
                    ? now.plus(length(wait.group(1)).orElseThrow(Moments::notATime))
                    : parseEnd(typed, now, now);
        } catch (Refusal withExamplesFromThePast) {
            throw Refusal.badInput("That is not a time. Write one as 18:00, tomorrow 14:30 or in 2h.");
        }
        if (time.isBefore(now)) {
            throw Refusal.badInput("That time has passed. Write one as 18:00, tomorrow 14:30 or in 2h.");
        }
        return time;
    }

    /** Reads a length such as {@code 90s}, {@code 15m}, {@code 2 hours} or {@code 7d}. Empty if it is not one. */
    public static Optional<Duration> length(String typed) {
        Matcher length = LENGTH.matcher(typed.strip());
        if (!length.matches()) {
            return Optional.empty();
        }
        long count = Long.parseLong(length.group(1));
        return Optional.of(
                switch (Character.toLowerCase(length.group(2).charAt(0))) {
                    case 's' -> Duration.ofSeconds(count);
                    case 'm' -> Duration.ofMinutes(count);
                    case 'h' -> Duration.ofHours(count);
                    default -> Duration.ofDays(count);
                });
    }

    /** Reads a zone's id such as {@code Europe/Paris}, in any letter case, or an offset such as {@code +05:30}. */
    public static ZoneId zone(String typed) {
        String wanted = typed.strip().replace(' ', '_');
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(wanted::equalsIgnoreCase)
                    .findFirst()
                    .orElse(wanted.toUpperCase(Locale.ROOT)));
        } catch (DateTimeException unknown) {
            throw Refusal.badInput("That is not a time zone. Write one as UTC, Europe/Paris or +05:30.");
        }
    }

    private static Instant parse(String typed, Instant near, UnaryOperator<ZonedDateTime> chooseDay, Instant now) {
        String text = TWELVE_HOUR.matcher(typed.strip()).replaceFirst(Moments::in24Hours);
        Matcher ago = AGO.matcher(text);
        if (text.equalsIgnoreCase("now")) {
            return now;
        } else if (ago.matches()) {
            return now.minus(length(ago.group(1)).orElseThrow(Moments::notATime));
        }
        Matcher clock = CLOCK.matcher(DAY.matcher(text).matches() ? text + " 00:00" : text);
        if (!clock.matches()) {
            throw notATime();
        }
        try {
            String day = clock.group("day");
            String named = clock.group("zone");
            LocalTime time = LocalTime.parse(clock.group("time").replaceFirst("^\\d:", "0$0"));
            Function<ZoneId, ZonedDateTime> in = zone -> day == null
                    ? chooseDay.apply(
                            near.atZone(zone).toLocalDate().atTime(time).atZone(zone))
                    : date(day, now.atZone(zone).toLocalDate()).atTime(time).atZone(zone);
            ZonedDateTime here = in.apply(Formats.zone());
            // A short name such as IST is ambiguous, so it is first taken for the chosen zone's. It also tells apart
            // the two runs of the hour that repeats when summer time ends.
            return Stream.of(here, here.withLaterOffsetAtOverlap())
                    .map(ZonedDateTime::toInstant)
                    .filter(at -> named == null || named.equalsIgnoreCase(Formats.zoneName(at)))
                    .findFirst()
                    .orElseGet(() -> in.apply(zone(named)).toInstant());
        } catch (DateTimeException outOfRange) {
            throw notATime();
        }
    }

    private static String in24Hours(MatchResult time) {
        int hour = Integer.parseInt(time.group(1)) % 12 + (time.group(3).equalsIgnoreCase("p") ? 12 : 0);
        return hour + (time.group(2).isEmpty() ? ":00" : time.group(2));
    }

    private static LocalDate date(String day, LocalDate today) {
        return switch (day.toLowerCase(Locale.ROOT)) {
            case "today" -> today;
            case "yesterday" -> today.minusDays(1);
            case "tomorrow" -> today.plusDays(1);
            default -> LocalDate.parse(day);
        };
    }

    private static Refusal notATime() {
        return Refusal.badInput(
                "That is not a time. Write one as 03:20, yesterday 14:00, 2026-03-01 03:20 or 15m ago.");
    }
}
