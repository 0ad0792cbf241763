package dev.muster.core.node;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Resources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The settings as text, merged from their sources. Each reader checks a value, and names its key and its source if it
 * is invalid.
 */
final class SettingValues {
    private static final Config DEFAULTS =
            ConfigFactory.parseString(Resources.text(SettingValues.class, "defaults.conf"));
    private static final Duration SHORTEST = ofMillis(100);
    private static final Duration LONGEST = Duration.ofDays(365);

    private record Value(String text, String source) {}

    private final Map<String, Value> values = new TreeMap<>();

    /** A later source wins: the defaults, the file, the environment, and then the overrides. */
    SettingValues(@Nullable Path file, Map<String, String> environment, Map<String, String> overrides) {
        DEFAULTS.entrySet()
                .forEach(entry -> values.put(entry.getKey(), new Value(text(entry.getValue()), "the default")));
        if (file != null) {
            SettingsFile.read(file)
                    .entrySet()
                    .forEach(entry -> set(
                            String.join(".", ConfigUtil.splitPath(entry.getKey())),
                            text(entry.getValue()),
                            file + ", line " + entry.getValue().origin().lineNumber()));
        }
        EnvironmentVariables.settingsIn(environment, values.keySet())
                .forEach((name, key) -> set(key, requireNonNull(environment.get(name)), name));
        overrides.forEach((key, text) -> set(key, text, "--set"));
    }

    static Set<String> keys() {
        return DEFAULTS.entrySet().stream().map(Map.Entry::getKey).collect(Collectors.toCollection(TreeSet::new));
    }

    String text(String key) {
        return requireNonNull(values.get(key)).text();
    }

    String oneOf(String key, String... words) {
        String word = text(key).toLowerCase(Locale.ROOT);
        return check(key, word, Arrays.asList(words).contains(word), "one of " + String.join(", ", words));
    }

    boolean flag(String key) {
        return read(key, text(key).toLowerCase(Locale.ROOT), Config::getBoolean, "true or false");
    }

    int number(String key, int least, int most) {
        String wanted = "a whole number from " + least + " to " + most;
        double number = read(key, text(key), Config::getDouble, wanted);
        return check(key, (int) number, number >= least && number <= most && number == Math.rint(number), wanted);
    }

    int bytes(String key, int least) {
        String wanted = "a size from " + least + " bytes to 1GiB, such as 128KiB";
        long bytes = read(key, text(key), Config::getBytes, wanted);
        return check(key, (int) bytes, bytes >= least && bytes <= 1L << 30, wanted);
    }

    Duration time(String key) {
        Duration time = timeOrZero(key);
        return check(key, time, time.compareTo(SHORTEST) >= 0, "100ms or more");
    }

    Duration timeOrZero(String key) {
        return parseTime(text(key))
                .orElseThrow(() -> impossible(key, "a time with its unit, such as 30s, and at most 365d"));
    }

    /** Requires a unit. HOCON reads a bare number as milliseconds, which nobody who writes {@code lease = 60} means. */
    static Optional<Duration> parseTime(String text) {
        try {
            return Optional.of(ConfigFactory.parseMap(Map.of("value", text.toLowerCase(Locale.ROOT)))
                            .getDuration("value"))
                    .filter(time -> time.isZero() || text.matches(".*[A-Za-z]"))
                    .filter(time -> !time.isNegative() && time.compareTo(LONGEST) <= 0);
        } catch (ConfigException e) {
            return Optional.empty();
        }
    }

    <T> T check(String key, T value, boolean possible, String wanted) {
        if (!possible) {
            throw impossible(key, wanted);
        }
        return value;
    }

    Refusal impossible(String key, String wanted) {
        Value value = requireNonNull(values.get(key));
        return Refusal.badInput(
                key + " must be " + wanted + ", but is \"" + value.text() + "\" (" + value.source() + ").");
    }

    private <T> T read(String key, String text, BiFunction<Config, String, T> reader, String wanted) {
        try {
            return reader.apply(ConfigFactory.parseMap(Map.of("value", text)), "value");
        } catch (ConfigException e) {
            throw impossible(key, wanted);
        }
    }

    private void set(String key, String text, String source) {
        String known = key.strip().toLowerCase(Locale.ROOT);
        if (!values.containsKey(known)) {
            String section = known.replaceFirst("\\..*", "") + ".";
            String similar = values.keySet().stream()
                    .filter(other -> other.startsWith(section))
                    .collect(Collectors.joining(", "));
            throw Refusal.badInput("There is no setting " + key + " (" + source + ")."
                    + (similar.isEmpty() ? "" : " There are: " + similar + "."));
        }
        values.put(known, new Value(text.strip(), source));
    }

    private static String text(ConfigValue value) {
        return String.valueOf(value.unwrapped());
    }
}
