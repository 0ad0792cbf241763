package dev.muster.core.nearby.cells;

import dev.muster.core.loop.LoopConfined;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses each cell's next policy. A cell steps up at once, and down only when it has been calm for two intervals. */
@LoopConfined
final class PolicyChooser {
    /** The most cells that are split at once. Each costs 1,024 subscriptions on every node that covers it. */
    private static final int MAX_SPLIT = 16;

    private final Thresholds thresholds;
    private final Duration interval;
    private final Map<String, Instant> calmSince = new HashMap<>();

    PolicyChooser(Thresholds thresholds, Duration interval) {
        this.thresholds = thresholds;
        this.interval = interval;
    }

    /** {@code pins} is null if they could not be read, and then those in force stay until they end. */
    Map<String, Policies.CellState> next(
            Policies current, Map<String, CellLoad> loads, @Nullable Map<String, Pin> pins, Instant now) {
        Set<String> cells = new TreeSet<>(current.cells().keySet());
        cells.addAll(loads.keySet());
        cells.addAll(pins == null ? Set.of() : pins.keySet());
        Map<String, Policies.CellState> next = new TreeMap<>();
        long split = current.cells().values().stream()
                .filter(state -> state.policy().mode() == CellMode.SPLIT)
                .count();
        for (String cell : cells) {
            Policies.CellState was = current.of(cell);
            Optional<Pin> pin = pins != null
                    ? Optional.ofNullable(pins.get(cell))
                    : Optional.ofNullable(was.pinnedUntil())
                            .filter(now::isBefore)
                            .map(until -> new Pin(cell, was.policy(), now, until));
            CellPolicy policy = pin.map(Pin::policy)
                    .orElseGet(() -> measured(
                            cell, was, loads.getOrDefault(cell, CellLoad.NONE).fixes(), now));
            if (pin.isEmpty()
                    && policy.mode() == CellMode.SPLIT
                    && was.policy().mode() != CellMode.SPLIT
                    && ++split > MAX_SPLIT) {
                policy = new CellPolicy(CellMode.DIRECT, policy.cap());
            }
            Policies.CellState state = new Policies.CellState(
                    policy,
                    policy.mode() == was.policy().mode() ? null : was.policy().mode(),
                    pin.map(Pin::until).orElse(null));
            if (!state.equals(Policies.CellState.USUAL)) {
                next.put(cell, state);
            }
        }
        calmSince.keySet().retainAll(next.keySet());
        return next;
    }

    private CellPolicy measured(String cell, Policies.CellState was, double fixes, Instant now) {

        CellPolicy policy = was.policy();
        // Devices under a cap are advised to report less often. Scale the rate back up, or it would look as if the
        // crowd had left.
        double rate = fixes * Math.max(1, (double) policy.cap().toMillis() / interval.toMillis());
        CellPolicy least = thresholds.choose(rate, interval);
        if (was.pinnedUntil() != null) {
            return least;
        }
        CellPolicy held = higher(policy, least);
        CellPolicy lowered = lower(held, thresholds.keep(rate, interval));
        if (lowered.equals(held)) {
            calmSince.remove(cell);
        } else if (!now.isBefore(calmSince.computeIfAbsent(cell, calm -> now).plus(interval.multipliedBy(2)))) {
            calmSince.remove(cell);
            return lowered;
        }
        return held;
    }

    private static CellPolicy higher(CellPolicy one, CellPolicy other) {
        return new CellPolicy(
                Collections.max(List.of(one.mode(), other.mode())), Collections.max(List.of(one.cap(), other.cap())));
    }

    private static CellPolicy lower(CellPolicy one, CellPolicy other) {
        return new CellPolicy(
                Collections.min(List.of(one.mode(), other.mode())), Collections.min(List.of(one.cap(), other.cap())));
    }
}
