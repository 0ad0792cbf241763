package dev.muster.core.riders;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.WireEnum;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A rider's active time as unbroken stretches, oldest first. Their seconds add up to the {@link ActiveTime} of the same days. */
@SchemaName("Shifts")
public record Shifts(List<Shift> shifts) {
    @SchemaName("Shift")
    public record Shift(Instant from, Instant to, long seconds, End endedBy) {}

    public enum End implements WireEnum {
        /** The rider was set offline. */
        OFFLINE,
        /** No ping came within {@code riders.window}. */
        LAPSED,
        /** It ends at the rider's latest ping, which earns nothing until the next. */
        OPEN,
        /** It goes on after the last day that was asked for. */
        MIDNIGHT,
        /** It stands for a whole day whose pings are no longer kept, so only its seconds are exact. */
        FOLDED
    }

    /** Joins the periods of pings, in order, and cuts what lies outside a range. Times are cut to whole seconds. */
    static List<Shift> join(List<ActivePeriod> periods, Instant start, Instant end) {
        List<Shift> shifts = new ArrayList<>();
        int first = 0;
        for (int i = 0; i + 1 < periods.size(); i++) {
            ActivePeriod next = periods.get(i + 1);
            long earnsUntil = periods.get(i).earnsUntil().getEpochSecond();
            End endedBy = periods.get(i).isOffline() || earnsUntil < next.at().getEpochSecond()
                    ? End.LAPSED
                    : next.isOffline() ? End.OFFLINE : i + 2 == periods.size() ? End.OPEN : null;
            if (endedBy != null) {
                long from =
                        Math.max(start.getEpochSecond(), periods.get(first).at().getEpochSecond());
                long ends = Math.min(earnsUntil, next.at().getEpochSecond());
                long to = Math.min(ends, end.getEpochSecond());
                if (from < to) {
                    shifts.add(new Shift(
                            Instant.ofEpochSecond(from),
                            Instant.ofEpochSecond(to),
                            to - from,
                            to < ends || (endedBy == End.OPEN && !next.at().isBefore(end)) ? End.MIDNIGHT : endedBy));
                }
                first = i + 1;
            }
        }
        return shifts;
    }
}
