package dev.muster.core.sim;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link ClientSocket} over a real WebSocket. It answers pings by itself. */
public final class JdkSocket implements ClientSocket {
    private static final Logger LOG = LoggerFactory.getLogger(JdkSocket.class);

    private static final int BROKEN = 1006;

    private final Listener listener;
    private final AtomicBoolean ended = new AtomicBoolean();
    private final CompletableFuture<WebSocket> opened;
    /** The JDK's socket takes one message at a time, so each send is chained to the one before. */
    private CompletableFuture<WebSocket> lastSend;

    private volatile boolean silent;

    public JdkSocket(HttpClient http, URI socket, Listener listener) {
        this.listener = listener;
        opened = http.newWebSocketBuilder().connectTimeout(ofSeconds(30)).buildAsync(socket, new Receiver());
        lastSend = opened;
        Futures.when(opened, open -> {}, failure -> end(BROKEN, Futures.message(failure)));
    }

    public static Dialer dialer(URI socket) {
        // The listeners never block, so they run on the client's own thread and it needs no pool.
        return dialer(
                socket,
                HttpClient.newBuilder()
                        .executor(Executors.newSingleThreadExecutor(DaemonThreads.named("client")))
                        .build());
    }

    public static Dialer dialer(URI socket, HttpClient http) {
        return listener -> new JdkSocket(http, socket, listener);
    }

    @Override
    public synchronized void send(String text) {
        lastSend = lastSend.thenCompose(socket -> socket.sendText(text, true));
    }

    @Override
    public synchronized void close() {
        ended.set(true);
        lastSend = lastSend.thenCompose(socket -> socket.sendClose(WebSocket.NORMAL_CLOSURE, ""));
    }

    @Override
    public void goSilent() {
        silent = true;
    }

    @Override
    public void abort() {
        ended.set(true);
        Futures.when(
                opened,
                WebSocket::abort,
                failure -> LOG.debug("An aborted socket had never opened: {}", Futures.message(failure)));
    }

    private void end(int code, String reason) {
        if (!ended.getAndSet(true)) {
            listener.closed(code, reason);
        }
    }

    private final class Receiver implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
            message.append(part);
            if (last) {
                listener.received(message.toString());
                message.setLength(0);
            }
            return readNext(socket);
        }

        @Override
        public @Nullable CompletionStage<?> onPing(WebSocket socket, ByteBuffer payload) {
            return readNext(socket);
        }

        /** The JDK answers each ping that it reads, so the only way to fall silent is to stop reading. */
        private @Nullable CompletionStage<?> readNext(WebSocket socket) {
            if (!silent) {
                socket.request(1);
            }
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
            end(code, reason);
            return null;
        }

        @Override
        public void onError(WebSocket socket, Throwable failure) {
            end(BROKEN, Futures.message(failure));
        }
    }
}
