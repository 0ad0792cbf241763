package dev.muster.core.gateway;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import java.time.Duration;

/**
 * Pings a client after it has been pushed a message. The pong is a sign of life that is later than the message, so if the
 * socket then breaks, the user gets no push notification for what they have already received.
 */
@LoopConfined
final class ReceiptPings {
    private static final Duration AT_MOST_EVERY = ofSeconds(1);

    private final SingleFlight<Void> ping;

    ReceiptPings(Loop loop, Runnable sendPing) {
        ping = new SingleFlight<>(loop, () -> {
            sendPing.run();
            return loop.after(AT_MOST_EVERY);
        });
    }

    void messagePushed() {
        ping.request();
    }
}
