package dev.muster.console;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.node.Closer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Forwards a port on loopback to another. While it is frozen, its connections stay open and their bytes wait. */
final class Forwarder implements AutoCloseable {
    private final ServerSocket server;
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("forwarder"));
    private final Closer sockets = new Closer();
    private volatile CompletableFuture<Void> thawed = Futures.done();

    Forwarder(int target) {
        try {
            server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(() -> accept(target));
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    void freeze() {
        thawed = new CompletableFuture<>();
    }

    void thaw() {
        thawed.complete(null);
    }

    private void accept(int target) {
        while (!server.isClosed()) {
            try {
                Socket client = sockets.add(server.accept());
                Socket upstream = sockets.add(new Socket(InetAddress.getLoopbackAddress(), target));
                client.setTcpNoDelay(true);
                upstream.setTcpNoDelay(true);
                threads.execute(() -> copy(client, upstream));
                threads.execute(() -> copy(upstream, client));
            } catch (IOException closedOrRefused) {
                // The client finds out by its own timeout.
            }
        }
    }

    private void copy(Socket from, Socket to) {
        byte[] bytes = new byte[64 * 1024];
        try (from;
                to) {
            for (int count = from.getInputStream().read(bytes);
                    count > 0;
                    count = from.getInputStream().read(bytes)) {
                thawed.join();
                to.getOutputStream().write(bytes, 0, count);
            }
        } catch (IOException broken) {
            // Both ends are closed.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        sockets.close();
        thaw();
        threads.shutdownNow();
    }
}
