package dev.muster.console.live;

import dev.muster.core.archive.Event;
import dev.muster.core.model.State;
import dev.muster.core.ops.NodeView;
import dev.muster.styles.Tone;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Some words, and the tone in which they are said. */
public record Status(Tone tone, String text) implements Comparable<Status> {
    public static Status of(@Nullable State state) {
        Tone tone = state == State.ONLINE ? Tone.GOOD : state == State.AWAY ? Tone.IDLE : Tone.QUIET;
        return new Status(tone, Words.of(state));
    }

    public static Status of(NodeView.Life life) {
        Tone tone = switch (life) {
            case LIVE -> Tone.GOOD;
            case DRAINING -> Tone.BUSY;
            case DRAINED, LEFT -> Tone.QUIET;
            case DEAD -> Tone.TROUBLE;
        };
        return new Status(tone, life == NodeView.Life.DRAINED ? "Safe to stop" : Words.of(life));
    }

    public static Status of(Event.Kind kind) {
        return new Status(
                kind.isHarmful()
                        ? Tone.WARNING
                        : kind == Event.Kind.NODE_STARTED || kind == Event.Kind.SWEEP ? Tone.GOOD : Tone.QUIET,
                Words.of(kind));
    }

    /** How far a screen's figures can be trusted. {@code partial} says what a fresh answer lacks, if anything. */
    public static <T> Status of(Reading<T> reading, Function<T, Optional<String>> partial) {
        if (reading instanceof Reading.Fresh<T> fresh) {
            return partial.apply(fresh.latest())
                    .map(part -> new Status(Tone.WARNING, "Partial: " + part))
                    .orElseGet(() -> new Status(Tone.GOOD, "Live at " + Words.time(fresh.at())));
        } else if (reading instanceof Reading.Stale<T> stale) {
            return new Status(Tone.WARNING, "Stale: " + Words.span(stale.age()) + " old. " + stale.why());
        }
        return reading.problem()
                .map(why -> new Status(
                        Tone.TROUBLE, (reading instanceof Reading.Denied ? "Denied: " : "Unavailable: ") + why))
                .orElseGet(() -> new Status(Tone.BUSY, "Reading…"));
    }

    /** Totals come from the living nodes alone. */
    public static Status ofFleet(Live live) {
        return of(live.fleet().reading().get(), fleet -> {
            long running = fleet.nodes().stream()
                    .filter(node -> node.state().isRunning())
                    .count();
            long dead = fleet.nodes().stream()
                    .filter(node -> node.state() == NodeView.Life.DEAD)
                    .count();
            return Optional.of(running == 0 ? "no node is alive" : running + " of " + (running + dead) + " nodes")
                    .filter(any -> dead > 0 || running == 0)
                    .or(live::shortfall);
        });
    }

    @Override
    public int compareTo(Status other) {
        return text.compareTo(other.text);
    }

    @Override
    public String toString() {
        return text;
    }
}
