package dev.muster.core.socket;

import dev.muster.core.gateway.Gateway;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What all the sockets of one worker share. */
@LoopConfined
final class ListenerState {
    final Gateway gateway;
    final SocketLimits limits;
    final Loop loop;
    final Telemetry telemetry;
    /** Bytes of frames that have begun to arrive and not ended, over the whole node. */
    final AtomicLong halfReceived;

    private List<NettyTransport> unflushed = new ArrayList<>();

    ListenerState(Gateway gateway, SocketLimits limits, AtomicLong halfReceived, Loop loop, Telemetry telemetry) {
        this.halfReceived = halfReceived;
        this.gateway = gateway;
        this.limits = limits;
        this.loop = loop;
        this.telemetry = telemetry;
    }

    /**
     * Flushes a socket at the end of this turn of the loop. Its frames then share a system call, and the calls for all the
     * sockets come together, which the kernel serves faster.
     */
    void flushSoon(NettyTransport transport) {
        if (unflushed.isEmpty()) {
            // Not among the loop's tasks, where a backlog would delay the answers to heartbeats.
            loop.schedule(Duration.ZERO, this::flush);
        }
        unflushed.add(transport);
    }

    private void flush() {
        List<NettyTransport> due = unflushed;
        unflushed = new ArrayList<>();
        due.forEach(NettyTransport::flush);
    }
}
