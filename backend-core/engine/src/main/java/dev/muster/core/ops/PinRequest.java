package dev.muster.core.ops;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.PinStore;
import dev.muster.core.text.Json;
import java.time.Duration;

/**
 * Pins a cell's policy for a time.
 *
 * @param capSeconds the least time between two publishes for one user; 0, or left out, for no cap
 */
@SchemaName(value = "PinRequest", alias = "PinOrder")
public record PinRequest(CellMode mode, double capSeconds, double forSeconds) {
    private static final int LONGEST_CAP_SECONDS = 600;

    public PinRequest {
        Json.required(mode, "mode");
        if (!(capSeconds >= 0 && capSeconds <= LONGEST_CAP_SECONDS)) {
            throw Refusal.badInput("A cap (capSeconds) is at most " + LONGEST_CAP_SECONDS + " s.");
        } else if (!(forSeconds > 0 && forSeconds <= PinStore.LONGEST.toSeconds())) {
            throw Refusal.badInput(
                    "A pin needs an expiry (forSeconds) of at most " + PinStore.LONGEST.toDays() + " days.");
        }
    }

    public static PinRequest of(CellPolicy policy, Duration time) {
        return new PinRequest(policy.mode(), policy.cap().toMillis() / 1e3, time.toMillis() / 1e3);
    }

    public CellPolicy policy() {
        return new CellPolicy(mode, Duration.ofMillis(Math.round(capSeconds * 1000)));
    }

    public Duration time() {
        return Duration.ofMillis(Math.round(forSeconds * 1000));
    }
}
