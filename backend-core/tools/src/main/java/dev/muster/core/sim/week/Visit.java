package dev.muster.core.sim.week;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import java.time.Instant;

/** A stretch of time for which a device means to be connected. What becomes of it is up to the engine. */
record Visit(UserId user, DeviceId device, String client, Instant from, Instant to, Ending ending) {
    enum Ending {
        GOODBYE,
        BROKEN_SOCKET,
        SILENCE
    }

    boolean covers(Instant time) {
        return !time.isBefore(from) && time.isBefore(to);
    }
}
