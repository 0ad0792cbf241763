package dev.muster.core.socket;

import dev.muster.core.gateway.CloseCode;
import dev.muster.core.loop.LoopConfined;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Counts the bytes of WebSocket messages that have begun to arrive and not ended. One socket can hold only one frame's
 * worth, but thousands could fill the node's memory. So past a shared budget, sockets that hold more than a little are
 * closed.
 */
@LoopConfined
final class InboundBudget extends ChannelInboundHandlerAdapter {
    private static final int ALWAYS_ALLOWED = 4 * 1024;
    /** A message of one-byte fragments takes seven times its length on the wire. */
    private static final int MAX_FRAMING_FACTOR = 8;

    private final ListenerState listener;
    private final NettyTransport transport;
    private long held;

    /** How much of that is in the node's count. A frame that arrives whole never gets there. */
    private long counted;

    InboundBudget(ListenerState listener, NettyTransport transport) {
        this.listener = listener;
        this.transport = transport;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        int bytes = message instanceof ByteBuf buffer ? buffer.readableBytes() : 0;
        held += bytes;

        context.fireChannelRead(message);
        count();
        if (held > ALWAYS_ALLOWED && listener.halfReceived.get() > listener.limits.buffered()) {
            transport.abort(
                    CloseCode.TRY_LATER.number(), "The node has too many frames half received (limits.buffered).");
        } else if (held > (long) MAX_FRAMING_FACTOR * listener.limits.frame()) {
            transport.abort(CloseCode.TOO_LARGE.number(), "This message has too many fragments (limits.frame).");
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        ended();
        count();
        context.fireChannelInactive();
    }

    /** A control frame has ended. It may have come between the fragments of a message, whose bytes still count. */
    void passed(int bytes) {
        held -= Math.min(held, bytes);
    }

    void ended() {
        held = 0;
    }

    private void count() {
        if (held != counted) {
            listener.halfReceived.addAndGet(held - counted);
            counted = held;
        }
    }
}
