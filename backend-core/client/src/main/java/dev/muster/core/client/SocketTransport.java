package dev.muster.core.client;

import static java.time.Duration.ofSeconds;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One WebSocket connection. Text may be sent at once: it waits until the connection is open. */
@SuppressWarnings("FutureReturnValueIgnored") // A connection that fails is reported through onClosed.
final class SocketTransport implements WebSocket.Listener {
    private static final Map<Integer, String> REFUSALS = Map.of(503, MusterException.UNAVAILABLE, 429, "rate_limited");

    private final Consumer<String> onMessage;
    private final BiConsumer<Integer, String> onClosed;
    private final StringBuilder partial = new StringBuilder();
    private final CompletableFuture<WebSocket> opened;

    /** The JDK's socket takes one message at a time, so each send is chained to the one before. */
    private CompletableFuture<WebSocket> queue;

    /**
     * The callbacks run on the JDK's threads. {@code onClosed} is given the close code and the reason. If the upgrade is
     * answered with 503 or 429, {@code onRefused} is called before it.
     */
    SocketTransport(
            HttpClient http,
            URI address,
            Consumer<String> onMessage,
            Consumer<MusterException> onRefused,
            BiConsumer<Integer, String> onClosed) {
        this.onMessage = onMessage;
        this.onClosed = onClosed;
        opened = http.newWebSocketBuilder().connectTimeout(ofSeconds(30)).buildAsync(address, this);
        queue = opened;
        opened.exceptionally(failure -> {
            if (failure.getCause() instanceof WebSocketHandshakeException refused) {
                refusalIn(refused.getResponse()).ifPresent(onRefused);
            }
            reportBroken(failure);
            return null;
        });
    }

    private static Optional<MusterException> refusalIn(HttpResponse<?> response) {
        return Optional.ofNullable(REFUSALS.get(response.statusCode()))
                .map(code -> new MusterException(
                        code,
                        "The connection was refused with " + response.statusCode() + ".",
                        HttpTransport.retryAfter(response)));
    }

    void send(String text) {
        queue = queue.thenCompose(socket -> socket.sendText(text, true));
    }

    /** Completes when the close frame has been sent. */
    CompletableFuture<?> close() {
        return queue.thenCompose(socket -> socket.sendClose(WebSocket.NORMAL_CLOSURE, ""));
    }

    /** Drops a connection on which the node has stopped answering. */
    void abort() {
        opened.thenAccept(WebSocket::abort);
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
        partial.append(part);
        if (last) {
            onMessage.accept(partial.toString());
            partial.setLength(0);
        }
        socket.request(1);
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
        onClosed.accept(code, reason);
        return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable failure) {
        reportBroken(failure);
    }

    private void reportBroken(Throwable failure) {
        onClosed.accept(CloseCodes.BROKEN, MusterException.of(failure).getMessage());
    }
}
