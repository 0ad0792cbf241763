package dev.muster.core.riders;

import dev.muster.core.model.SchemaName;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** A rider's active time on each of some days. The days add up to {@code seconds}. */
@SchemaName("ActiveTime")
public record ActiveTime(long seconds, List<Day> days) {
    @SchemaName("ActiveTimeDay")
    public record Day(LocalDate date, long seconds) {}

    static ActiveTime of(DateRange dates, Map<LocalDate, Long> seconds) {
        List<Day> days = dates.all().stream()
                .map(date -> new Day(date, seconds.getOrDefault(date, 0L)))
                .toList();
        return new ActiveTime(days.stream().mapToLong(Day::seconds).sum(), days);
    }
}
