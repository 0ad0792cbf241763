package dev.muster.console.data;

import static java.time.Duration.ofSeconds;

import dev.muster.core.ops.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;

/** The one range of time that every chart shows. */
public final class ChosenRange {
    private static final int MAX_UNDO = 20;

    /** How long a throwaway deployment may have been running before the console shows it. */
    private static final Duration STARTING = ofSeconds(30);

    private final Supplier<Instant> clock;
    private final ReadOnlyObjectWrapper<RangeChoice> choice = new ReadOnlyObjectWrapper<>(RangeChoice.DEFAULT);
    private final Deque<RangeChoice> beforeNarrowing = new ArrayDeque<>();
    private final ObjectProperty<Optional<Instant>> cursor = new SimpleObjectProperty<>(Optional.empty());
    private Instant began = Instant.MIN;
    private Optional<Instant> simulatedUntil = Optional.empty();

    public ChosenRange(Supplier<Instant> clock) {
        this.clock = clock;
    }

    public ReadOnlyObjectProperty<RangeChoice> choice() {
        return choice.getReadOnlyProperty();
    }

    /** Call it for each poll, so that a range that ends now keeps moving. */
    public TimeRange resolve() {
        return choice.get().resolve(clock.get());
    }

    /** Says that the deployment has no past, so that charts need not squeeze its first minutes into a corner. */
    public void beganJustNow() {
        began = clock.get().minus(STARTING);
    }

    /** Says that the deployment has a past after all, but a simulated one. */
    public void setSimulatedUntil(Instant time) {
        simulatedUntil = Optional.of(time);
    }

    /** Returns the moment before which all history is simulated. It is empty if none is. */
    public Optional<Instant> simulatedUntil() {
        return simulatedUntil;
    }

    public boolean isSimulated(Instant time) {
        return simulatedUntil.filter(time::isBefore).isPresent();
    }

    /**
     * Returns what a chart draws: the range, less the part of a moving one that is before the deployment began. A
     * simulated past is drawn, except in the default range and shorter ones, which are for watching it live.
     */
    public TimeRange drawn() {
        TimeRange whole = resolve();
        if (simulatedUntil.isPresent()
                && whole.length()
                                .compareTo(
                                        RangeChoice.DEFAULT.resolve(whole.to()).length())
                        > 0) {
            return whole;
        }
        // With a simulated past, the margin before the start is dropped as soon as there is enough to draw without it.
        Instant first = simulatedUntil
                .filter(until -> until.isBefore(whole.to().minus(STARTING)))
                .orElse(began);
        boolean reachesFurther =
                first.isAfter(whole.from()) && first.isBefore(whole.to().minus(RangeChoice.SHORTEST));
        return choice.get() instanceof RangeChoice.Last && reachesFurther ? new TimeRange(first, whole.to()) : whole;
    }

    /** The moment that the user points at in one chart, which the others mark too. */
    public ObjectProperty<Optional<Instant>> cursor() {
        return cursor;
    }

    public Instant now() {
        return clock.get();
    }

    public void choose(RangeChoice next) {
        beforeNarrowing.clear();
        choice.set(next);
    }

    /** Zooms in, in a way that {@link #widen} undoes. A range that is too short is lengthened. */
    public void narrow(TimeRange part) {
        RangeChoice next = new RangeChoice.Between(
                part.from(), Collections.max(List.of(part.to(), part.from().plus(RangeChoice.SHORTEST))));
        beforeNarrowing.push(choice.get());
        if (beforeNarrowing.size() > MAX_UNDO) {
            beforeNarrowing.removeLast();
        }
        choice.set(next);
    }

    /** Undoes the last narrowing or, if there is none, doubles the range. */
    public void widen() {
        if (!beforeNarrowing.isEmpty()) {
            choice.set(beforeNarrowing.pop());
            return;
        }
        TimeRange shown = resolve();
        Duration length = Collections.min(List.of(shown.length().multipliedBy(2), RangeChoice.LONGEST));
        Instant end = shown.to().plus(length.minus(shown.length()).dividedBy(2));
        choice.set(
                end.isBefore(clock.get())
                        ? new RangeChoice.Between(end.minus(length), end)
                        : new RangeChoice.Last(length));
    }
}
