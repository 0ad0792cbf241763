package dev.muster.core.socket;

import dev.muster.core.gateway.CloseCode;
import dev.muster.core.gateway.Connection;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.OutOfMemory;
import dev.muster.core.model.Refusal;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.CodecException;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.io.IOException;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands whole WebSocket messages to the connection, and answers a client that breaks the protocol with the right code.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A close that fails ends in channelInactive.
@LoopConfined
final class FrameHandler extends SimpleChannelInboundHandler<WebSocketFrame> {
    private static final Logger LOG = LoggerFactory.getLogger(FrameHandler.class);
    /**
     * The close codes that count as a clean close. So does no code at all, which is what a browser's {@code close()}
     * sends.
     */
    private static final Set<Integer> GOODBYES = Set.of(1000, 1001, -1);

    private static final int CONTROL_HEADER_BYTES = 6;

    private final ListenerState listener;
    private final NettyTransport transport;
    private final InboundBudget inbound;
    private final Connection connection;

    FrameHandler(ListenerState listener, NettyTransport transport, InboundBudget inbound) {
        this.listener = listener;
        this.transport = transport;
        this.inbound = inbound;
        connection = listener.gateway.open(transport);
        transport.onClose(() -> connection.closed(false));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        if (frame instanceof TextWebSocketFrame text) {
            inbound.ended();
            connection.received(text.text());
        } else if (frame instanceof BinaryWebSocketFrame) {
            inbound.ended();
            connection.receivedBinary();
        } else if (frame instanceof CloseWebSocketFrame close) {
            connection.closed(GOODBYES.contains(close.statusCode()));
            transport.answerClose(close.statusCode());
        } else {
            inbound.passed(frame.content().readableBytes() + CONTROL_HEADER_BYTES);
            if (frame instanceof PingWebSocketFrame) {
                transport.pong(frame.content());
            } else {
                connection.ponged();
            }
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        transport.writabilityChanged();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        transport.gone();
        connection.closed(false);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        OutOfMemory.check(failure);
        WebSocketCloseStatus status =
                failure instanceof CorruptedWebSocketFrameException corrupt ? corrupt.closeStatus() : null;
        if (failure instanceof TooLongFrameException || WebSocketCloseStatus.MESSAGE_TOO_BIG.equals(status)) {
            transport.close(
                    CloseCode.TOO_LARGE,
                    Futures.message(Refusal.pastLimit("bytes in a frame", listener.limits.frame(), "limits.frame")));
        } else if (status != null) {
            transport.close(status.code(), Futures.message(failure));
        } else {
            if (!(failure instanceof IOException || failure instanceof CodecException)) {
                LOG.error("A socket failed", failure);
            }
            context.close();
        }
    }
}
