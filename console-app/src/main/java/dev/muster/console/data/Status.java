package dev.muster.console.data;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.text.Formats;
import dev.muster.core.archive.Event;
import dev.muster.core.model.State;
import dev.muster.core.ops.NodeView;
import dev.muster.styles.Tone;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message, with the tone that decides its colour and icon. */
public record Status(Tone tone, String text) implements Comparable<Status> {
    private static final Pattern SWEEP_END = Pattern.compile(" is (\\w+): \\d+ findings, [^:]*$");

    public static Status of(@Nullable State state) {
        Tone tone = state == State.ONLINE ? Tone.GOOD : state == State.AWAY ? Tone.IDLE : Tone.NEUTRAL;
        return new Status(tone, Formats.label(state));
    }

    public static Status of(NodeView.Life life) {
        Tone tone = switch (life) {
            case LIVE -> Tone.GOOD;
            case DRAINING -> Tone.BUSY;
            case DRAINED, LEFT -> Tone.NEUTRAL;
            case DEAD -> Tone.ERROR;
        };
        return new Status(tone, life == NodeView.Life.DRAINED ? "Safe to stop" : Formats.label(life));
    }

    /** As {@link #of(Event.Kind)}, but a sweep's tone says how it ended, which its event holds only as text. */
    public static Status of(Event event) {
        Matcher end = SWEEP_END.matcher(event.text());
        if (event.kind() != Event.Kind.SWEEP || !end.find()) {
            return of(event.kind());
        }
        Tone tone = switch (end.group(1)) {
            case "done" -> Tone.GOOD;
            case "incomplete" -> Tone.WARNING;
            default -> Tone.NEUTRAL;
        };
        return new Status(tone, Formats.label(event.kind()));
    }

    public static Status of(Event.Kind kind) {
        return new Status(
                kind.isHarmful() ? Tone.WARNING : kind == Event.Kind.NODE_STARTED ? Tone.GOOD : Tone.NEUTRAL,
                Formats.label(kind));
    }

    /**
     * Returns whether a feed's data is live, partial, stale or unavailable. {@code partial} says what a fresh result
     * lacks, if anything.
     */
    public static <T> Status of(FeedState<T> state, Function<T, Optional<String>> partial) {
        if (state instanceof FeedState.Fresh<T> fresh) {
            return partial.apply(fresh.latest())
                    .map(part -> new Status(Tone.WARNING, "Partial: " + part))
                    .orElseGet(() -> new Status(Tone.GOOD, "Live at " + Formats.time(fresh.at())));
        } else if (state instanceof FeedState.Stale<T> stale) {
            return new Status(Tone.WARNING, "Stale: " + Formats.duration(stale.age()) + " old. " + stale.why());
        }
        return state.problem()
                .map(why -> new Status(
                        Tone.ERROR, (state instanceof FeedState.Denied ? "Denied: " : "Unavailable: ") + why))
                .orElseGet(() -> new Status(Tone.BUSY, "Reading…"));
    }

    /**
     * Returns the status of the fleet's totals. They count only running nodes, so they are partial while a node is
     * dead and has not started again, or its report cannot be read.
     */
    public static Status ofFleet(SharedFeeds sharedFeeds) {
        return of(sharedFeeds.fleet().state().get(), fleet -> {
            long running = Stream.of(NodeView.Life.values())
                    .filter(NodeView.Life::isRunning)
                    .mapToLong(fleet::count)
                    .sum();
            long dead = fleet.nodes().stream()
                            .filter(node -> node.state() == NodeView.Life.DEAD)
                            .filter(node -> fleet.nodes().stream()
                                    .noneMatch(other -> other.name().equals(node.name())
                                            && other.state().isRunning()))
                            .count()
                    + (fleet.omitted() == null ? 0 : fleet.omitted().getOrDefault(NodeView.Life.DEAD, 0))
                    + requireNonNullElse(fleet.unread(), 0);
            return Optional.of(running == 0 ? "no node is alive" : running + " of " + (running + dead) + " nodes")
                    .filter(any -> dead > 0 || running == 0)
                    .or(sharedFeeds::missingShards);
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
