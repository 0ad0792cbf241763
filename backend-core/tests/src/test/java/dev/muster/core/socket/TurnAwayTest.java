package dev.muster.core.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.epoll.Epoll;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The answer that a new socket gets from an overloaded node, whenever its request arrives. */
class TurnAwayTest {
    private static final String REFUSAL =
            "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 3\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

    @AutoClose
    private final NettyLoop loop = new NettyLoop("test");

    private final CompletableFuture<Void> givenAPipeline = new CompletableFuture<>();
    private final InetSocketAddress address = listen();

    @Test
    void requestThatCameBeforeTheAcceptIsAnsweredAtOnce() throws IOException {
        CompletableFuture<Void> held = new CompletableFuture<>();
        CompletableFuture<Void> sent = new CompletableFuture<>();
        loop.execute(() -> {
            held.complete(null);
            sent.join();
        });
        held.join();

        try (Socket client = dial()) {
            request(client);
            sent.complete(null);

            assertThat(answerTo(client)).isEqualTo(REFUSAL);
            assertThat(givenAPipeline.isDone()).isEqualTo(!Epoll.isAvailable());
        }
    }

    @Test
    void requestThatComesLaterIsWaitedFor() throws IOException {
        try (Socket client = dial()) {
            givenAPipeline.join();
            request(client);

            assertThat(answerTo(client)).isEqualTo(REFUSAL);
        }
    }

    @Test
    void silentSocketIsClosed() throws IOException {
        try (Socket client = dial()) {
            assertThat(answerTo(client)).isEmpty();
        }
    }

    private InetSocketAddress listen() {
        return (InetSocketAddress) loop.server()
                .handler(new ChannelInboundHandlerAdapter() {
                    private final TurnAwayAtAccept turnAway =
                            new TurnAwayAtAccept(() -> Optional.of(ofMillis(2_500)), false);

                    @Override
                    public void channelRead(ChannelHandlerContext context, Object socket) {
                        if (turnAway.keep((Channel) socket)) {
                            context.fireChannelRead(socket);
                        }
                    }
                })
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel socket) {
                        socket.pipeline()
                                .addLast(TurnAwayAtAccept.handlerFor(socket, loop)
                                        .orElseThrow());
                        givenAPipeline.complete(null);
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel()
                .localAddress();
    }

    private Socket dial() throws IOException {
        return new Socket(address.getAddress(), address.getPort());
    }

    private static void request(Socket client) throws IOException {
        client.getOutputStream().write("GET /v1/socket HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
    }

    private static String answerTo(Socket client) throws IOException {
        return new String(client.getInputStream().readAllBytes(), US_ASCII);
    }
}
