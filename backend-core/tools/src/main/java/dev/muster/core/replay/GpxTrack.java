package dev.muster.core.replay;

import static java.time.Duration.ofHours;

import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A recorded journey: positions in order, each with its time since the first. */
public record GpxTrack(List<Fix> fixes) {
    private static final int SKIPS_SHOWN = 5;
    private static final Duration LONG_PAUSE = ofHours(1);

    /** A fast receiver whose times are in whole seconds gives this many points the same one. */
    private static final int MOST_AT_ONE_TIME = 25;

    public record Fix(Duration after, Position position) {}

    /**
     * Reads the points of a GPX file's tracks, or of its routes if it has no track. A point that cannot be used is skipped.
     *
     * @param every the time between points, or null to use their timestamps
     * @param warnings hears what was skipped, and why
     */
    public static GpxTrack read(Path file, @Nullable Duration every, Consumer<String> warnings) {
        GpxFile gpx = GpxFile.read(file);
        Map<Integer, String> skipped = new TreeMap<>();
        Outliers outliers = new Outliers(skipped::put);
        List<Outliers.Point> points = outliers.withoutZeros(located(gpx, skipped));
        if (points.isEmpty()) {
            throw Refusal.badInput("No point of " + file + " can be used. Point 1: " + skipped.get(1));
        } else if (every == null) {
            points = outliers.withoutStrayTimes(outliers.withoutSpikes(dated(file, gpx, points, skipped)));
            checkTimesDiffer(file, points);
        }
        if (gpx.cutShort()) {
            warnings.accept(file + " is cut short. The points that it has are used.");
        }
        if (!skipped.isEmpty()) {
            warnings.accept("Skipped " + skipped.size() + " of the "
                    + gpx.points().size() + " points."
                    + skipped.entrySet().stream()
                            .limit(SKIPS_SHOWN)
                            .map(skip -> "\n  Point " + skip.getKey() + ": " + skip.getValue())
                            .collect(Collectors.joining())
                    + (skipped.size() > SKIPS_SHOWN ? "\n  And " + (skipped.size() - SKIPS_SHOWN) + " more." : ""));
        }
        List<Fix> fixes = new ArrayList<>();
        for (Outliers.Point point : points) {
            fixes.add(new Fix(
                    every == null
                            ? Duration.between(points.get(0).time(), point.time())
                            : every.multipliedBy(fixes.size()),
                    point.position()));
        }
        if (every == null) {
            longestPause(points).ifPresent(warnings);
        }
        return new GpxTrack(List.copyOf(fixes));
    }

    public Duration length() {
        return fixes.get(fixes.size() - 1).after();
    }

    /**
     * Returns the track played {@code speed} times as fast, without the fixes that would come within {@code minGap} of
     * the next.
     */
    public GpxTrack faster(double speed, Duration minGap) {
        Deque<Fix> kept = new ArrayDeque<>();
        for (int i = fixes.size() - 1; i >= 0; i--) {
            Duration after = Duration.ofMillis(Math.round(fixes.get(i).after().toMillis() / speed));
            if (kept.isEmpty() || kept.getFirst().after().minus(after).compareTo(minGap) >= 0) {
                kept.addFirst(new Fix(after, fixes.get(i).position()));
            }
        }
        return new GpxTrack(List.copyOf(kept));
    }

    /** The points that have a position. Their times are not read yet. */
    private static List<Outliers.Point> located(GpxFile gpx, Map<Integer, String> skipped) {
        List<Outliers.Point> located = new ArrayList<>();
        for (GpxFile.Point point : gpx.points()) {
            try {
                located.add(new Outliers.Point(point.number(), Instant.EPOCH, point.position()));
            } catch (Refusal e) {
                skipped.put(point.number(), String.valueOf(e.getMessage()));
            }
        }
        return located;
    }

    /** Those that have a time. If most have none, the file is a route or was stripped, and skipping would lose it. */
    private static List<Outliers.Point> dated(
            Path file, GpxFile gpx, List<Outliers.Point> located, Map<Integer, String> skipped) {
        List<Outliers.Point> dated = new ArrayList<>();
        String firstProblem = null;
        for (Outliers.Point point : located) {
            try {
                dated.add(new Outliers.Point(
                        point.number(), gpx.points().get(point.number() - 1).instant(), point.position()));
            } catch (Refusal e) {
                skipped.put(point.number(), String.valueOf(e.getMessage()));
                firstProblem = firstProblem == null ? "Point " + point.number() + ": " + e.getMessage() : firstProblem;
            }
        }
        if (2 * dated.size() <= located.size()) {
            throw Refusal.badInput((located.size() - dated.size()) + " of the " + located.size() + " points in " + file
                    + " have no time that can be read. " + firstProblem
                    + " Give --every TIME to space them all evenly.");
        }
        return dated;
    }

    private static void checkTimesDiffer(Path file, List<Outliers.Point> points) {
        long most = Collections.max(points.stream()
                .collect(Collectors.groupingBy(Outliers.Point::time, Collectors.counting()))
                .values());
        if ((most == points.size() && most > 1) || (most > MOST_AT_ONE_TIME && 2 * most > points.size())) {
            throw Refusal.badInput(most + " of the " + points.size() + " points in " + file
                    + " have the same time. Give --every TIME to space them all evenly.");
        }
    }

    private static Optional<String> longestPause(List<Outliers.Point> points) {
        Function<Integer, Duration> after =
                at -> Duration.between(points.get(at).time(), points.get(at + 1).time());
        return IntStream.range(0, points.size() - 1)
                .boxed()
                .max(Comparator.comparing(after))
                .filter(at -> after.apply(at).compareTo(LONG_PAUSE) >= 0)
                .map(at -> "The trace pauses for " + Durations.words(after.apply(at)) + " after point "
                        + points.get(at).number() + ". --every TIME plays it without pauses.");
    }
}
