package dev.muster.core.store.differential;

import java.util.ArrayList;
import java.util.List;

/**
 * The numbers of one kind that a store has taken from its clock, such as revisions. Two stores never give the same
 * numbers, but they must repeat a number at the same steps, and give new ones in the same order.
 */
final class ClockReadings {
    private final List<Long> seen = new ArrayList<>();

    /** Names a reading by when it first appeared, and by how many earlier readings are higher. */
    String label(long reading) {
        if (!seen.contains(reading)) {
            seen.add(reading);
        }
        int index = seen.indexOf(reading);
        long higher =
                seen.subList(0, index).stream().filter(other -> other > reading).count();
        return "#" + (index + 1) + (higher == 0 ? "" : " below " + higher + " earlier");
    }

    /** Returns the reading that appeared this many before the latest, or 1 if there is none. */
    long recent(int back) {
        return back < seen.size() ? seen.get(seen.size() - 1 - back) : 1;
    }
}
