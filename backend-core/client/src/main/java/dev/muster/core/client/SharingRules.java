package dev.muster.core.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Who is shown a user's position, and for how long. It is immutable. A precision is {@code none}, {@code coarse} or
 * {@code exact}.
 */
public final class SharingRules {
    private final Map<String, Object> fields;
    private final Map<String, String> overrides;

    private SharingRules(Map<String, Object> fields, Map<String, String> overrides) {
        this.fields = fields;
        this.overrides = overrides;
    }

    /** Shares with nobody. */
    public static SharingRules off() {
        return new SharingRules(Map.of("enabled", false), Map.of());
    }

    /** Shares with every friend at one precision, for 8 hours. */
    public static SharingRules withFriends(String precision) {
        return new SharingRules(Map.of("enabled", true, "precision", precision), Map.of());
    }

    /** Gives one friend another precision. */
    public SharingRules except(String friend, String precision) {
        return new SharingRules(fields, plus(overrides, friend, precision));
    }

    /** Stops the sharing after this long. */
    public SharingRules lasting(Duration time) {
        return new SharingRules(plus(fields, "forSeconds", time.toMillis() / 1e3), overrides);
    }

    /** Asks for positions to be kept, if the deployment allows it. */
    public SharingRules withHistory() {
        return new SharingRules(plus(fields, "history", true), overrides);
    }

    Map<String, Object> fields() {
        return plus(fields, "overrides", overrides);
    }

    private static <V> Map<String, V> plus(Map<String, V> map, String key, V value) {
        Map<String, V> more = new HashMap<>(map);
        more.put(key, value);
        return more;
    }
}
