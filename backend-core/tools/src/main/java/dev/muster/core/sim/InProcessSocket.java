package dev.muster.core.sim;

import static java.util.Objects.requireNonNull;

import dev.muster.core.gateway.CloseCode;
import dev.muster.core.gateway.Connection;
import dev.muster.core.gateway.Gateway;
import dev.muster.core.gateway.Transport;
import dev.muster.core.loop.Loop;
import dev.muster.core.node.Engine;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ClientSocket} that calls the gateway of an engine in this process, with no network. It answers pings by itself.
 */
public final class InProcessSocket implements ClientSocket {
    private final Loop loop;
    private final Listener listener;
    private @Nullable Connection connection;
    private boolean silent;

    private InProcessSocket(Engine engine, Listener listener) {
        Gateway gateway = engine.nextGateway();
        loop = gateway.loop();
        this.listener = listener;
        loop.execute(() -> connection = gateway.open(new AsTransport()));
    }

    public static Dialer dialer(Engine engine) {
        return listener -> new InProcessSocket(engine, listener);
    }

    @Override
    public void send(String text) {
        onLoop(open -> open.received(text));
    }

    @Override
    public void close() {
        onLoop(open -> open.closed(true));
    }

    @Override
    public void goSilent() {
        loop.execute(() -> silent = true);
    }

    @Override
    public void abort() {
        onLoop(open -> open.closed(false));
    }

    private void onLoop(Consumer<Connection> step) {
        loop.execute(() -> step.accept(requireNonNull(connection)));
    }

    private final class AsTransport implements Transport {
        @Override
        public void send(String text) {
            if (!silent) {
                listener.received(text);
            }
        }

        @Override
        public void ping() {
            if (!silent) {
                onLoop(Connection::ponged);
            }
        }

        @Override
        public void close(CloseCode code, String reason) {
            listener.closed(code.number(), reason);
        }
    }
}
