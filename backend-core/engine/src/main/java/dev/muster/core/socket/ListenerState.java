package dev.muster.core.socket;

import java.util.concurrent.atomic.AtomicLong;
import dev.muster.core.gateway.Gateway;
import dev.muster.core.loop.Loop;
import dev.muster.core.telemetry.Telemetry;

/** What all the sockets of one worker share. */

final class ListenerState {
    final Gateway gateway;
    final SocketLimits limits;
    final Loop loop;
    final Telemetry telemetry;
    /** Bytes of frames that have begun to arrive and not ended, over the whole node. */
 final AtomicLong halfReceived;

    ListenerState(Gateway gateway, SocketLimits limits, AtomicLong halfReceived, Loop loop, Telemetry telemetry) {
 this.halfReceived = halfReceived;
        this.gateway = gateway;
        this.limits = limits;
        this.loop = loop;
        this.telemetry = telemetry;
    }
}
