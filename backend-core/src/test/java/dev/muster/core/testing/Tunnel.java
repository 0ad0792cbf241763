package dev.muster.core.testing;

import dev.muster.core.model.Threads;
import dev.muster.core.node.Closer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Forwards a port on loopback to another, as an SSH tunnel does. It can be pointed elsewhere. */
public final class Tunnel implements AutoCloseable {
    private final ServerSocket server;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("proxy"));
    private final Closer sockets = new Closer();
    private volatile int target;

    public Tunnel(int port, int target) {
        this.target = target;
        try {
            server = new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::accept);
    }

    public String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    /** Breaks every connection, and sends the next ones to another port. */
    public void pointAt(int port) {
        target = port;
        sockets.close();
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                Socket client = sockets.add(server.accept());
                Socket upstream = sockets.add(new Socket(InetAddress.getLoopbackAddress(), target));
                threads.execute(() -> copy(client, upstream));
                threads.execute(() -> copy(upstream, client));
            } catch (IOException closedOrRefused) {
                // The client finds out by its own timeout.
            }
        }
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException broken) {
            // Both ends are closed.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        sockets.close();
        threads.shutdownNow();
    }
}
