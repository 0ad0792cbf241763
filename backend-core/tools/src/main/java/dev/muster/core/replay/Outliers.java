package dev.muster.core.replay;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.muster.core.geo.Distance;
import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the points of a trace that a receiver got wrong: far from the rest, in time or on the map. */
final class Outliers {
    /** Faster than an airliner. */
    private static final double MAX_METERS_PER_SECOND = 400;

    private static final double MIN_JUMP_METERS = 10_000;
    private static final Duration MIN_TIME_JUMP = ofMinutes(10);
    private static final Duration LONGEST_PAUSE = ofHours(20);

    /** A clock that was never set, or whose GPS week has rolled over, is wrong by longer than this. */
    private static final Duration WRONG_CLOCK = ofDays(5 * 365);

    /** {@code number} is the point's place in the file, from 1. */
    record Point(int number, Instant time, Position position) {}

    private final BiConsumer<Integer, String> skipped;

    /** {@code skipped} hears the number of each point that is left out, and why. */
    Outliers(BiConsumer<Integer, String> skipped) {
        this.skipped = skipped;
    }

    /** A receiver with no fix reports 0, 0. That is a real place only for a trace that comes near it. */
    List<Point> withoutZeros(List<Point> points) {
        Position zero = new Position(0, 0);
        Predicate<Point> atZero =
                point -> point.position().latitude() == 0 && point.position().longitude() == 0;
        List<Point> others = points.stream().filter(atZero.negate()).toList();
        if (others.isEmpty()
                || others.stream().anyMatch(point -> Distance.meters(point.position(), zero) < 20 * MIN_JUMP_METERS)) {
            return points;
        }
        points.stream()
                .filter(atZero)
                .forEach(point -> skipped.accept(point.number(), "it is at 0, 0, which means that there was no fix."));
        return others;
    }

    /** Leaves out each point that jumps away from both of its neighbours, which agree with each other. */
    List<Point> withoutSpikes(List<Point> points) {
        List<Point> kept = new ArrayList<>();
        for (int at = 0; at < points.size(); at++) {
            Point point = points.get(at);
            boolean inside = at > 0 && at < points.size() - 1;
            if (inside && jumpsInTime(kept.get(kept.size() - 1), point, points.get(at + 1))) {
                skipTime(point);
            } else if (inside && jumpsInSpace(kept.get(kept.size() - 1), point, points.get(at + 1))) {
                skipped.accept(point.number(), "it is too far from the points before and after it.");
            } else {
                kept.add(point);
            }
        }
        return kept;
    }

    /**
     * Sorts by time, and splits at long pauses. A part stays unless it is a few stray points, or is years from the main
     * part: so a tour of several days plays whole.
     */
    List<Point> withoutStrayTimes(List<Point> points) {
        List<List<Point>> parts =
                parts(points.stream().sorted(Comparator.comparing(Point::time)).toList());
        Instant now = Instant.now();
        List<Point> main = Collections.max(
                parts,
                Comparator.comparingLong((List<Point> part) ->
                                part.stream().map(Point::time).distinct().count())
                        .thenComparing(part -> between(part.get(0).time(), now), Comparator.reverseOrder()));
        List<Point> kept = new ArrayList<>();
        for (List<Point> part : parts) {
            boolean few = part.size() < main.size() && part.size() <= Math.max(1, Math.min(5, main.size() / 20));
            if (few || between(part.get(0).time(), main.get(0).time()).compareTo(WRONG_CLOCK) > 0) {
                part.forEach(this::skipTime);
            } else {
                kept.addAll(part);
            }
        }
        return kept;
    }

    private static List<List<Point>> parts(List<Point> sorted) {
        List<Duration> gaps = IntStream.range(1, sorted.size())
                .mapToObj(
                        at -> between(sorted.get(at - 1).time(), sorted.get(at).time()))
                .toList();
        Duration usual =
                gaps.isEmpty() ? Duration.ZERO : gaps.stream().sorted().toList().get((gaps.size() - 1) / 2);
        Duration longest = Collections.min(
                List.of(WRONG_CLOCK, Collections.max(List.of(LONGEST_PAUSE, usual.multipliedBy(1000)))));
        List<List<Point>> parts = new ArrayList<>();
        int start = 0;
        for (int at = 1; at <= sorted.size(); at++) {
            if (at == sorted.size() || gaps.get(at - 1).compareTo(longest) > 0) {
                parts.add(sorted.subList(start, at));
                start = at;
            }
        }
        return parts;
    }

    private static boolean jumpsInTime(Point before, Point point, Point after) {
        Duration jump = between(before.time(), point.time());
        return jump.compareTo(MIN_TIME_JUMP) > 0
                && jump.compareTo(between(before.time(), after.time()).multipliedBy(20)) > 0;
    }

    private static boolean jumpsInSpace(Point before, Point point, Point after) {
        double jump = Distance.meters(before.position(), point.position());
        return jump > MIN_JUMP_METERS
                && jump > 20 * Distance.meters(before.position(), after.position())
                && jump
                        > MAX_METERS_PER_SECOND
                                * between(before.time(), after.time()).toSeconds();
    }

    private void skipTime(Point point) {
        skipped.accept(point.number(), "its time, " + point.time() + ", is far from the others.");
    }

    private static Duration between(Instant one, Instant other) {
        return Duration.ofSeconds(Math.abs(one.getEpochSecond() - other.getEpochSecond()));
    }
}
