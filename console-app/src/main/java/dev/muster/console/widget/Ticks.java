package dev.muster.console.widget;

import static java.time.Duration.ofHours;
import static java.util.Comparator.comparing;

import dev.muster.console.text.ChartUnit;
import dev.muster.console.text.Formats;
import dev.muster.core.ops.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Chooses round places for the ticks of a chart's axes. */
public final class Ticks {
    private static final List<Duration> TIME_STEPS = LongStream.of(
                    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200, 86_400,
                    172_800, 604_800, 1_209_600)
            .mapToObj(Duration::ofSeconds)
            .toList();
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("HH:mm:ss");
    private static final DateTimeFormatter MINUTES = DateTimeFormatter.ofPattern("HH:mm");
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.US);

    public record TimeTick(Instant at, String label) {}

    private Ticks() {}

    /** Returns round values from zero to the first that is at least {@code highest}, in at most so many steps. */
    static List<Double> values(double highest, ChartUnit unit, int maxSteps) {
        if (highest <= 0) {
            return List.of(0.0, 1.0);
        }
        double least = Math.max(0.1, highest) / maxSteps;
        double base = unit == ChartUnit.BYTES ? 2 : 10;
        double power = Math.pow(base, Math.floor(Math.log(least) / Math.log(base)));
        double round = (unit == ChartUnit.BYTES ? DoubleStream.of(1, 2) : DoubleStream.of(1, 2, 5, 10))
                .map(times -> times * power)
                .filter(each -> each >= least)
                .findFirst()
                .orElse(base * power);
        double step = unit.isWhole() ? Math.max(1, round) : round;
        return IntStream.rangeClosed(0, Math.max(1, (int) Math.ceil(highest / step - 1e-9)))
                .mapToObj(i -> i * step)
                .toList();
    }

    /** Returns at most about so many times that are round on the chosen zone's clock. Midnight is named by its date. */
    public static List<TimeTick> times(TimeRange range, int most) {
        Duration step = TIME_STEPS.stream()
                .filter(each -> each.multipliedBy(most).compareTo(range.length()) >= 0)
                .findFirst()
                .orElse(TIME_STEPS.get(TIME_STEPS.size() - 1));
        ZoneId zone = Formats.zone();
        // Steps are counted on the wall clock, so that they stay round when summer time begins or ends.
        long first = range.from().getEpochSecond() + offset(zone, range.from());
        long last = range.to().getEpochSecond() + offset(zone, range.to());
        boolean shifts = offset(zone, range.from()) != offset(zone, range.to());
        long margin = shifts ? ofHours(1).toSeconds() : 0;
        return LongStream.rangeClosed((first - margin) / step.toSeconds(), (last + margin) / step.toSeconds())
                .mapToObj(i -> LocalDateTime.ofEpochSecond(i * step.toSeconds(), 0, ZoneOffset.UTC))
                .flatMap(wall -> zone.getRules().getValidOffsets(wall).stream()
                        .map(offset -> new TimeTick(wall.toInstant(offset), label(wall, step))))
                .filter(tick -> !tick.at().isBefore(range.from()) && !tick.at().isAfter(range.to()))
                .sorted(comparing(TimeTick::at))
                .toList();
    }

    private static int offset(ZoneId zone, Instant at) {
        return zone.getRules().getOffset(at).getTotalSeconds();
    }

    private static String label(LocalDateTime wall, Duration step) {
        return (step.toMinutes() == 0 ? SECONDS : wall.toLocalTime().equals(LocalTime.MIDNIGHT) ? DAY : MINUTES)
                .format(wall);
    }
}
