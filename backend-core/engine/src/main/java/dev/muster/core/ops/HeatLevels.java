package dev.muster.core.ops;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Counts of users at every size of cell, as they may be shown. No cell has fewer than {@link Heatmap#MIN_USERS}, and nor
 * does the difference between a cell and the shown cells inside it: where that would be a handful of users, the larger
 * cell leaves them out. Otherwise subtracting one zoom from the next would find them.
 */
public final class HeatLevels {
    private final Map<Integer, Map<String, Long>> byLength = new HashMap<>();

    /**
     * The two maps count the same users, so a cell takes the larger of its two sums.
     *
     * @param everywhere users by geohashes of any length
     * @param inDetail the users of some areas, by the finest geohashes
     */
    public HeatLevels(Map<String, Long> everywhere, Map<String, Long> inDetail) {
        Map<String, Long> finer = Map.of();
        for (int length = HeatQueries.FINEST; length >= 1; length--) {
            Map<String, Long> shown = sum(everywhere, length);
            sum(inDetail, length).forEach((cell, users) -> shown.merge(cell, users, Math::max));
            Map<String, Long> inChildren = sum(finer, length);
            shown.replaceAll((cell, users) -> {
                long seen = inChildren.getOrDefault(cell, 0L);
                return users - seen >= Heatmap.MIN_USERS ? users : seen;
            });
            shown.values().removeIf(users -> users == 0);
            byLength.put(length, shown);
            finer = shown;
        }
    }

    /** The cells whose geohashes have this length. */
    public Map<String, Long> at(int length) {
        return byLength.getOrDefault(length, Map.of());
    }

    public long usersAt(int length) {
        return at(length).values().stream().mapToLong(Long::longValue).sum();
    }

    /** Adds counts up by the first {@code length} characters of their geohashes. Shorter geohashes are left out. */
    public static Map<String, Long> sum(Map<String, Long> counts, int length) {
        Map<String, Long> sums = new HashMap<>();
        counts.forEach((cell, users) -> {
            if (cell.length() >= length) {
                sums.merge(cell.substring(0, length), users, Long::sum);
            }
        });
        return sums;
    }

    /** The fullest cells, in that order. */
    public static Map<String, Long> fullest(Map<String, Long> counts, int most) {
        Map<String, Long> kept = new LinkedHashMap<>();
        counts.entrySet().stream()
                .sorted(Comparator.comparingLong((Map.Entry<String, Long> cell) -> -cell.getValue())
                        .thenComparing(Map.Entry::getKey))
                .limit(most)
                .forEach(cell -> kept.put(cell.getKey(), cell.getValue()));
        return kept;
    }
}
