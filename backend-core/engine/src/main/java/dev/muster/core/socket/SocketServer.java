package dev.muster.core.socket;

import dev.muster.core.gateway.Gateway;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.telemetry.Telemetry;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannelRecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Listens for clients at {@code /v1/socket}. It stops with its loop. */
public final class SocketServer {
    public static final String PATH = "/v1/socket";

    private static final int BACKLOG = 16_384;

    /** Enough that a flood of connections is refused by the node, promptly, and does not time out in the kernel's backlog. */
    private static final int ACCEPTED_AT_ONCE = 256;

    private static final int READ_AT_MOST = 8 * 1024;
    /** Small, so that a slow reader shows up in the node's own count rather than in the kernel's memory. */
    private static final int KERNEL_SEND_BUFFER = 64 * 1024;

    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(2 * 1024, 4 * 1024);

    private SocketServer() {}

    /** Blocks until it listens, and returns its port. */
    public static int listen(
            InetSocketAddress address,
            @Nullable SSLContext tls,
            Gateway gateway,
            SocketLimits limits,
            NettyLoop loop,
            OpenChannels channels,
            Telemetry telemetry) {
        ListenerState listener = new ListenerState(gateway, limits, loop, telemetry);
        ChannelFuture bound = loop.server()
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new ServerChannelRecvByteBufAllocator().maxMessagesPerRead(ACCEPTED_AT_ONCE))
                .childOption(ChannelOption.SO_SNDBUF, KERNEL_SEND_BUFFER)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, WATER_MARK)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(64, 1024, READ_AT_MOST))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channels.initChannel(channel);
                        if (tls != null) {
                            SSLEngine engine = tls.createSSLEngine();
                            engine.setUseClientMode(false);
                            channel.pipeline().addLast(new SslHandler(engine));
                        }
                        TurnAwayAtAccept.handlerFor(channel, loop)
                                .ifPresentOrElse(
                                        channel.pipeline()::addLast,
                                        () -> channel.pipeline()
                                                .addLast(
                                                        new HttpServerCodec(),
                                                        new HttpObjectAggregator(0),
                                                        new UpgradeHandler(listener)));
                    }
                })
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel listening) {
                        listening.pipeline().addLast(channels, new TurnAwayAtAccept(gateway::turnAway, tls != null));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + " (--port): "
                            + Futures.message(bound.cause()));
        }
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }
}
