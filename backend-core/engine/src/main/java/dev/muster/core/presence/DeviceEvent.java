package dev.muster.core.presence;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.State;
import java.time.Instant;

/**
 * One of the last few things that happened to a user's devices. The account keeps them, to explain its state.
 *
 * @param at by the store's clock
 * @param state the device's state afterwards
 */
public record DeviceEvent(Instant at, DeviceId device, Cause cause, State state) {}
