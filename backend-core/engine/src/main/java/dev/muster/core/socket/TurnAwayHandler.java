package dev.muster.core.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Loop;
import dev.muster.core.loop.OutOfMemory;
import dev.muster.core.text.Durations;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.time.Duration;

/**
 * Answers a new socket with 503 on a node that is overloaded. It parses nothing, since a flood is mostly these, and what each
 * costs is taken from the sessions that the node does complete. It waits for the request's first bytes, because closing a
 * socket with unread bytes resets it, and the client would lose the answer.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write or close that fails ends the socket all the same.
final class TurnAwayHandler extends SimpleChannelInboundHandler<ByteBuf> {
    private static final Duration REQUEST_WITHIN = ofSeconds(1);

    private final Loop loop;
    private final Duration comeBack;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private boolean asked;
    private boolean answered;

    TurnAwayHandler(Loop loop, Duration comeBack) {
        this.loop = loop;
        this.comeBack = comeBack;
    }

    static byte[] response(Duration comeBack) {
        return ("HTTP/1.1 503 Service Unavailable\r\nRetry-After: " + Durations.wholeSeconds(comeBack)
                        + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                .getBytes(US_ASCII);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        deadline = loop.schedule(REQUEST_WITHIN, context.channel()::close);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        deadline.cancel();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf request) {
        asked = true;
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (asked && !answered) {
            answered = true;
            context.writeAndFlush(Unpooled.wrappedBuffer(response(comeBack))).addListener(ChannelFutureListener.CLOSE);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        OutOfMemory.check(failure);
        context.close();
    }
}
