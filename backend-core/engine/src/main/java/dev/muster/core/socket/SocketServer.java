package dev.muster.core.socket;

import dev.muster.core.gateway.Gateway;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.telemetry.Telemetry;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannelRecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Listens for clients at {@code /v1/socket}, and deals their sockets to the workers in turn. It stops with its loops. */
public final class SocketServer {
    public static final String PATH = "/v1/socket";

    private static final int BACKLOG = 16_384;

    /** Enough that a flood of connections is refused by the node, promptly, and does not time out in the kernel's backlog. */
    private static final int ACCEPTED_AT_ONCE = 256;

    private static final AdaptiveRecvByteBufAllocator READ_BUFFERS =
            new AdaptiveRecvByteBufAllocator(64, 1024, 8 * 1024);

    /** Small, so that a slow reader shows up in the node's own count rather than in the kernel's memory. */
    private static final int KERNEL_SEND_BUFFER = 64 * 1024;

    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(2 * 1024, 4 * 1024);

    private final @Nullable ServerTls tls;
    private final List<Door> doors;

    /** Each of the {@code gateways} must run on a {@link NettyLoop}. */
    public SocketServer(@Nullable ServerTls tls, List<Gateway> gateways, SocketLimits limits, Telemetry telemetry) {
        this.tls = tls;
        AtomicLong halfReceived = new AtomicLong();
        doors = gateways.stream()
                .map(gateway -> new Door(
                        (NettyLoop) gateway.loop(),
                        new ListenerState(gateway, limits, halfReceived, gateway.loop(), telemetry),
                        new TurnAwayAtAccept(gateway::turnAway, tls != null)))
                .toList();
    }

    /** Blocks until it listens, and returns its port. */
    public int listen(InetSocketAddress address, NettyLoop accepting) {
        ChannelFuture bound = accepting
                .server()
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                // With epoll, Netty's guess at whether more sockets wait is always no, so it would accept one at a
                // time.
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new ServerChannelRecvByteBufAllocator()
                                .respectMaybeMoreData(false)
                                .maxMessagesPerRead(ACCEPTED_AT_ONCE))
                .handler(new Dealer(accepting))
                // Netty asks for one, but the dealer keeps every socket from it.
                .childHandler(new ChannelInboundHandlerAdapter())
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

    /** One worker's way in. */
    private record Door(NettyLoop loop, ListenerState listener, TurnAwayAtAccept turnAway) {}

    private final class Dealer extends ChannelInboundHandlerAdapter {
        private final NettyLoop accepting;
        private int turn;

        Dealer(NettyLoop accepting) {
            this.accepting = accepting;
        }

        @Override
        public void channelRegistered(ChannelHandlerContext context) {
            accepting.channels().add(context.channel());
            context.fireChannelRegistered();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object accepted) {
            Channel socket = (Channel) accepted;
            turn = (turn + 1) % doors.size();
            Door door = doors.get(turn);
            if (door.loop().isCurrent()) {
                admit(socket, door);
            } else {
                try {
                    door.loop().thread().execute(() -> admit(socket, door));
                } catch (RejectedExecutionException workerHasStopped) {
                    socket.unsafe().closeForcibly();
                }
            }
        }
    }

    private void admit(Channel socket, Door door) {
        if (!door.turnAway().keep(socket)) {
            return;
        }
        prepare(socket, door);
        door.loop().channels().add(socket);
        door.loop().thread().register(socket).addListener(registered -> {
            if (!registered.isSuccess()) {
                socket.unsafe().closeForcibly();
            }
        });
    }

    private void prepare(Channel socket, Door door) {
        socket.config().setWriteBufferWaterMark(WATER_MARK).setRecvByteBufAllocator(READ_BUFFERS);
        socket.config().setOption(ChannelOption.SO_SNDBUF, KERNEL_SEND_BUFFER);
        if (tls != null) {
            socket.pipeline().addLast(tls.newHandler(socket));
        }
        TurnAwayAtAccept.handlerFor(socket, door.loop())
                .ifPresentOrElse(
                        socket.pipeline()::addLast,
                        () -> socket.pipeline()
                                .addLast(
                                        new HttpServerCodec(),
                                        new HttpObjectAggregator(0),
                                        new UpgradeHandler(door.listener())));
    }
}
