package dev.muster.core.simulation;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** How often each promise was checked, and how often the check was waived because a fault excused it. */
final class Tally {
    record Checks(long made, long waived) {
        Checks plus(Checks other) {
            return new Checks(made + other.made, waived + other.waived);
        }

        double shareMade() {
            return (double) made / (made + waived);
        }
    }

    private final Map<String, Checks> byPromise = new TreeMap<>();

    void count(String promise, boolean made) {
        byPromise.merge(promise, new Checks(made ? 1 : 0, made ? 0 : 1), Checks::plus);
    }

    void add(Tally other) {
        other.byPromise.forEach((promise, checks) -> byPromise.merge(promise, checks, Checks::plus));
    }

    Checks of(String promise) {
        return byPromise.getOrDefault(promise, new Checks(0, 0));
    }

    Set<String> promises() {
        return byPromise.keySet();
    }

    @Override
    public String toString() {
        return byPromise.entrySet().stream()
                .map(row -> "%,12d %,10d %4.0f%%  %s"
                        .formatted(
                                row.getValue().made(),
                                row.getValue().waived(),
                                100 * row.getValue().shareMade(),
                                row.getKey()))
                .collect(joining("\n", "        made     waived  made  promise\n", "\n"));
    }
}
