package dev.muster.core.bench;

import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.sim.ClientSocket;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens WebSockets with Netty. They use far less CPU than the JDK's, which leaves more for the server being measured. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the socket, and the listener is told.
final class NettyDialer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NettyDialer.class);

    private static final int BROKEN = 1006;
    private static final int MAX_FRAME_BYTES = 1 << 20;
    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, DaemonThreads.named("load"), NioIoHandler.newFactory());

    ClientSocket.Dialer to(URI socket) {
        return to(socket, channel -> {});
    }

    /** {@code prepare} may add a handler, such as TLS, below the WebSocket's own. */
    ClientSocket.Dialer to(URI socket, Consumer<Channel> prepare) {
        return listener -> new NettySocket(socket, prepare, listener);
    }

    @Override
    public void close() {
        // Lets the close frames that are already queued go out first.
        thread.submit(() -> {}).awaitUninterruptibly();
        thread.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private final class NettySocket extends SimpleChannelInboundHandler<WebSocketFrame> implements ClientSocket {
        private final Listener listener;
        private final CompletableFuture<Channel> opened = new CompletableFuture<>();
        private CompletableFuture<Channel> lastSend = opened;

        NettySocket(URI socket, Consumer<Channel> prepare, Listener listener) {
            this.listener = listener;
            new Bootstrap()
                    .group(thread)
                    .channel(NioSocketChannel.class)
                    .handler(new ChannelInitializer<Channel>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            prepare.accept(channel);
                            channel.pipeline()
                                    .addLast(
                                            new HttpClientCodec(),
                                            new HttpObjectAggregator(MAX_FRAME_BYTES),
                                            new WebSocketClientProtocolHandler(
                                                    WebSocketClientProtocolConfig.newBuilder()
                                                            .webSocketUri(socket)
                                                            .maxFramePayloadLength(MAX_FRAME_BYTES)
                                                            .generateOriginHeader(false)
                                                            .handshakeTimeoutMillis(60_000)
                                                            .withUTF8Validator(false)
                                                            .build()),
                                            NettySocket.this);
                        }
                    })
                    .connect(socket.getHost(), socket.getPort())
                    .channel()
                    .closeFuture()
                    .addListener(closed -> listener.closed(BROKEN, "The socket closed."));
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE.equals(event)) {
                opened.complete(context.channel());
            }
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
            if (frame instanceof TextWebSocketFrame text) {
                listener.received(text.text());
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            LOG.debug("A socket failed, and is closed", failure);
            abort();
        }

        @Override
        public void send(String text) {
            enqueue(channel -> channel.writeAndFlush(new TextWebSocketFrame(text), channel.voidPromise()));
        }

        @Override
        public void close() {
            enqueue(channel -> channel.close());
        }

        @Override
        public void goSilent() {
            enqueue(channel -> channel.config().setAutoRead(false));
        }

        @Override
        public void abort() {
            enqueue(channel -> channel.pipeline().firstContext().close(channel.voidPromise()));
        }

        private synchronized void enqueue(Consumer<Channel> step) {
            lastSend = lastSend.thenApply(channel -> {
                step.accept(channel);
                return channel;
            });
        }
    }
}
