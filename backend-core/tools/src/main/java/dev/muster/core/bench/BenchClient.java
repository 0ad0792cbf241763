package dev.muster.core.bench;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.sim.ClientSocket;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One user's connection, which pairs each request with its reply. An error frame fails its request. */
final class BenchClient {
    private static final int MAX_ATTEMPTS = 30;
    private static final Executor A_SECOND_LATER = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

    private final Queue<CompletableFuture<Void>> unanswered = new ConcurrentLinkedQueue<>();
    private final ClientSocket socket;
    private volatile boolean closed;

    private BenchClient(ClientSocket.Dialer dialer, Consumer<String> pushes) {
        socket = dialer.dial(new ClientSocket.Listener() {
            @Override
            public void received(String text) {
                if (text.startsWith("{\"type\":\"ok\"") || text.startsWith("{\"type\":\"welcome\"")) {
                    unanswered.remove().complete(null);
                } else if (text.startsWith("{\"type\":\"error\"")) {
                    unanswered.remove().completeExceptionally(new Unavailable(text));
                } else {
                    pushes.accept(text);
                }
            }

            @Override
            public void closed(int code, String reason) {
                closed = true;
                unanswered.forEach(answer -> answer.completeExceptionally(new Unavailable(reason)));
            }
        });
    }

    /** Completes with the welcome. It dials again if a busy node refuses it. */
    static CompletableFuture<BenchClient> connect(
            ClientSocket.Dialer dialer, TokenSigner signer, UserId user, Consumer<String> pushes) {
        return connect(dialer, BenchNode.hello(signer, user), pushes);
    }

    static CompletableFuture<BenchClient> connect(ClientSocket.Dialer dialer, String hello, Consumer<String> pushes) {
        return retry(1, () -> connectOnce(dialer, hello, pushes));
    }

    static CompletableFuture<BenchClient> connectOnce(
            ClientSocket.Dialer dialer, String hello, Consumer<String> pushes) {
        BenchClient client = new BenchClient(dialer, pushes);
        return client.request(hello).thenApply(welcomed -> client);
    }

    synchronized CompletableFuture<Void> request(String frame) {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        unanswered.add(answer);
        if (closed) {
            answer.completeExceptionally(new Unavailable("The socket closed."));
        } else {
            socket.send(frame);
        }
        return answer;
    }

    /** For a request that prepares a benchmark, which a busy node may refuse at first. */
    CompletableFuture<Void> requestUntilAccepted(String frame) {
        return retry(1, () -> request(frame));
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        socket.close();
    }

    private static <T> CompletableFuture<T> retry(int attempt, Supplier<CompletableFuture<T>> work) {
        return work.get()
                .exceptionallyCompose(failure -> attempt == MAX_ATTEMPTS
                        ? failedFuture(failure)
                        : Futures.done().thenComposeAsync(waited -> retry(attempt + 1, work), A_SECOND_LATER));
    }
}
