package dev.muster.core.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.node.Engine;
import dev.muster.core.node.Node;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AcceptTest {
    private static final int WAITING = 100;
    private static final SocketLimits LIMITS = new SocketLimits(1024, 1024, 1024);

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    /** A busy loop has few turns. If each took one socket, a flood would time out in the kernel and never be refused. */
    @Test
    void oneTurnOfTheLoopAcceptsEverySocketThatWaits() throws IOException {
        Engine engine = deployment.startNode("one").engine();
        NettyLoop accepting = deployment.own(new NettyLoop("accepting"));
        InetAddress host = InetAddress.getLoopbackAddress();
        int port = new SocketServer(null, engine.gateways(), LIMITS, engine.telemetry())
                .listen(new InetSocketAddress(host, 0), accepting);
        CompletableFuture<Void> held = new CompletableFuture<>();
        CompletableFuture<Void> dialled = new CompletableFuture<>();
        CompletableFuture<Void> over = new CompletableFuture<>();
        accepting.execute(() -> {
            held.complete(null);
            dialled.join();
            // A timer runs after the loop has next served its sockets.
            accepting.schedule(Duration.ZERO, over::join);
        });
        held.join();

        try {
            List<Socket> clients = new ArrayList<>();
            while (clients.size() < WAITING) {
                clients.add(deployment.own(new Socket(host, port)));
            }
            dialled.complete(null);

            for (Socket client : clients) {
                client.setSoTimeout(20_000);
                client.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
                assertThat(new String(client.getInputStream().readAllBytes(), US_ASCII))
                        .startsWith("HTTP/1.1 404");
            }
        } finally {
            dialled.complete(null);
            over.complete(null);
        }
    }

    /** A node that stops closes its workers' loops before the one that accepts. */
    @Test
    void socketForAWorkerThatHasStoppedIsClosed() throws IOException {
        Node stopped = deployment.startNode("one");
        stopped.close();
        InetAddress host = InetAddress.getLoopbackAddress();
        int port = new SocketServer(
                        null,
                        stopped.engine().gateways(),
                        LIMITS,
                        stopped.engine().telemetry())
                .listen(new InetSocketAddress(host, 0), deployment.own(new NettyLoop("accepting")));

        try (Socket client = new Socket(host, port)) {
            client.setSoTimeout(20_000);
            assertThat(client.getInputStream().read()).isEqualTo(-1);
        }
    }
}
