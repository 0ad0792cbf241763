package dev.muster.core.socket;

import dev.muster.core.gateway.Gateway;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.telemetry.Telemetry;

/** What all the sockets of one listener share. */
@LoopConfined
final class ListenerState {
    final Gateway gateway;
    final SocketLimits limits;
    final Loop loop;
    final Telemetry telemetry;
    /** Bytes of frames that have begun to arrive and not ended. */
    long halfReceived;

    ListenerState(Gateway gateway, SocketLimits limits, Loop loop, Telemetry telemetry) {
        this.gateway = gateway;
        this.limits = limits;
        this.loop = loop;
        this.telemetry = telemetry;
    }
}
