package dev.muster.console.text;

import dev.muster.core.model.WireEnum;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats numbers and times for the screen. An unknown value is shown as a dash, never as zero. */
public final class Formats {
    public static final String UNKNOWN = "–";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss z", Locale.US);
    private static final DateTimeFormatter DATE_AND_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss z", Locale.US);
    private static final DateTimeFormatter ZONE = DateTimeFormatter.ofPattern("z", Locale.US);
    private static final List<String> SIZES = List.of("B", "KiB", "MiB", "GiB", "TiB");

    /** Like the locale, it is one choice for the whole process, which has one window. */
    private static volatile ZoneId zone = ZoneId.of("UTC");

    private Formats() {}

    /** Returns the zone in which times are shown and typed. */
    public static ZoneId zone() {
        return zone;
    }

    public static void useZone(ZoneId chosen) {
        zone = chosen;
    }

    /** Returns the zone's short name at that time, such as {@code CET} in winter and {@code CEST} in summer. */
    public static String zoneName(Instant time) {
        return ZONE.format(time.atZone(zone));
    }

    public static String count(@Nullable Number count) {
        return count == null ? UNKNOWN : String.format(Locale.US, "%,d", Math.round(count.doubleValue()));
    }

    /** Formats a count with its noun: {@code 1 node}, {@code 3 nodes}. */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Formats a rate, with one decimal if it is under 10. */
    public static String rate(@Nullable Number rate) {
        return rate != null && rate.doubleValue() > 0 && rate.doubleValue() < 9.95
                ? String.format(Locale.US, "%.1f", rate.doubleValue())
                : count(rate);
    }

    public static String percent(@Nullable Double share) {
        return share == null ? UNKNOWN : Math.round(share * 100) + "%";
    }

    public static String bytes(@Nullable Long bytes) {
        if (bytes == null) {
            return UNKNOWN;
        }
        int size = Math.min(SIZES.size() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
        return (size == 0 ? count(bytes) : rate(bytes / Math.pow(1024, size))) + " " + SIZES.get(size);
    }

    /** Formats a short duration in milliseconds or seconds. */
    public static String delay(@Nullable Duration time) {
        if (time == null) {
            return UNKNOWN;
        }
        return time.toMillis() < 1000 ? rate(time.toNanos() / 1e6) + " ms" : rate(time.toMillis() / 1e3) + " s";
    }

    /** Formats the time left on a lease in whole seconds, rounded up so that a live lease never shows as 0. */
    public static String countdown(@Nullable Long millis) {
        return millis == null ? UNKNOWN : count((millis + 999) / 1000) + " s";
    }

    public static String duration(@Nullable Duration time) {
        return time == null ? UNKNOWN : Durations.words(time);
    }

    public static String time(Instant time) {
        return TIME.format(time.atZone(zone));
    }

    public static String dateAndTime(@Nullable Instant time) {
        return time == null ? UNKNOWN : DATE_AND_TIME.format(time.atZone(zone));
    }

    /** Formats an enum constant: {@code GRACE_ENDED} becomes {@code Grace ended}. */
    public static String label(@Nullable WireEnum value) {
        return value == null
                ? UNKNOWN
                : value.name().charAt(0) + value.word().substring(1).replace('-', ' ');
    }
}
