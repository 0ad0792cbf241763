package dev.muster.core.presence;

import dev.muster.core.model.DeviceId;
import java.time.Instant;

/** A sign of life from a device: a heartbeat, a hello or a clean close. Stores keep the time to the millisecond. */
public record Activity(Instant at, DeviceId device) {}
