package dev.muster.console.data;

import static java.time.Duration.ofSeconds;

import dev.muster.core.archive.Event;
import dev.muster.core.loop.Loop;
import dev.muster.core.ops.Events;
import dev.muster.core.ops.Inspector;
import java.time.Duration;
import java.util.List;

/** The events in a range of time. The charts of a screen share them, so that they are read once for all. */
public final class RangeEvents {
    private static final Duration POLL_INTERVAL = ofSeconds(3);

    private final ChosenRange range;
    private final Feed<Events> feed;

    /** It reads nothing until a screen runs its {@link #feed}. */
    public RangeEvents(Inspector inspector, Loop loop, ChosenRange range) {
        this.range = range;
        feed = new Feed<>(loop, POLL_INTERVAL);
        Runnable ask = () -> feed.setQuery(() -> inspector.events(range.resolve()));
        range.choice().addListener((choice, before, latest) -> ask.run());
        ask.run();
    }

    public ChosenRange range() {
        return range;
    }

    public Feed<Events> feed() {
        return feed;
    }

    /** Newest first. */
    public List<Event> all() {
        return feed.value().map(Events::events).orElse(List.of());
    }

    /** Returns those that may explain a turn in a chart: harm, and nodes that came or went. */
    public List<Event> notable() {
        return all().stream()
                .filter(event -> event.kind().isHarmful()
                        || event.kind() == Event.Kind.NODE_STARTED
                        || event.kind() == Event.Kind.NODE_LEFT)
                .toList();
    }
}
