package dev.muster.core.ops.health;

import dev.muster.core.report.Vitals;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Figures and lists as the findings spell them. */
final class Words {
    static final String LATELY = " in the last " + Durations.words(Vitals.WINDOW);

    private static final int MAX_NAMED = 3;

    private Words() {}

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    static String time(Duration time) {
        return time.toMillis() < 1_000
                ? time.toMillis() + " ms"
                : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1e3);
    }

    /** Such as {@code a, b and c}, or {@code a, b, c and 4 more}. */
    static String list(List<String> names) {
        int beforeAnd = Math.min(MAX_NAMED, names.size() - 1);
        String last = names.size() - beforeAnd == 1 ? names.get(beforeAnd) : (names.size() - beforeAnd) + " more";
        return beforeAnd == 0 ? last : String.join(", ", names.subList(0, beforeAnd)) + " and " + last;
    }
}
