package dev.muster.core.socket;

import static java.time.Duration.ofSeconds;

import dev.muster.core.gateway.CloseCode;
import dev.muster.core.gateway.Transport;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The sending side of one socket. Frames that the client has not read wait in this class's own queue, and not in
 * Netty's. There they can be counted, and dropped so that a close frame still gets through.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write or close that fails ends in channelInactive.
@LoopConfined
final class NettyTransport implements Transport {
    /** How long a client has to read the close frame and hang up. */
    private static final Duration LINGER = ofSeconds(10);

    private static final int MAX_REASON_CHARS = 123;
    /** What a waiting frame costs beyond its text. */
    static final int FRAME_OVERHEAD = 48;

    private final Channel channel;
    private final ListenerState listener;
    private final Deque<String> waiting = new ArrayDeque<>(0);
    private long waitingBytes;
    /** How many of the node's unsent bytes are counted against this socket. */
    private long charged;

    private boolean closing;
    private boolean flushDue;
    private Runnable onClose = () -> {};
    private Loop.Timer linger = Loop.Timer.NONE;

    NettyTransport(Channel channel, ListenerState listener) {
        this.channel = channel;
        this.listener = listener;
    }

    /** Called when the socket closes without the connection having asked for it. */
    void onClose(Runnable listener) {
        onClose = listener;
    }

    @Override
    public void send(String text) {
        if (closing) {
            return;
        } else if (waiting.isEmpty() && channel.isWritable()) {
            write(text);
        } else {
            waiting.add(text);
            waitingBytes += cost(text);
        }
        charge();
        if (charged > listener.limits.unsent()) {
            close(
                    CloseCode.TOO_SLOW,
                    Futures.message(Refusal.pastLimit("unsent bytes", listener.limits.unsent(), "limits.unsent")));
        } else if (hasMoreThanItsShareOfAFullNode()) {
            abort(CloseCode.TOO_SLOW.number(), "The node has too many unsent bytes (limits.buffered).");
        }
    }

    @Override
    public void ping() {
        if (!closing && channel.isWritable()) {
            channel.writeAndFlush(new PingWebSocketFrame());
        }
    }

    /** A client that does not read gets no pongs, so that its pings cannot fill the node. */
    void pong(ByteBuf payload) {
        if (!closing && channel.isWritable()) {
            channel.writeAndFlush(new PongWebSocketFrame(payload.retain()));
        }
    }

    @Override
    public void close(CloseCode code, String reason) {
        close(code.number(), reason);
    }

    /**
     * Shuts down only the sending side. Closing the whole socket with unread input would reset it, and the close frame
     * would be lost.
     */
    void close(int code, String reason) {
        String plain = reason.replaceAll("[^ -~]", "?");
        if (sendClose(
                new CloseWebSocketFrame(code, plain.substring(0, Math.min(MAX_REASON_CHARS, plain.length()))),
                ((DuplexChannel) channel)::shutdownOutput)) {
            listener.loop.execute(onClose);
        }
    }

    /** Closes, and frees the socket's memory now rather than when the client hangs up. */
    void abort(int code, String reason) {
        close(code, reason);
        channel.close();
    }

    /** The client has closed, with this code or with none (-1). */
    void answerClose(int code) {
        if (!sendClose(code < 0 ? new CloseWebSocketFrame() : new CloseWebSocketFrame(code, ""), channel::close)) {
            channel.close();
        }
    }

    void writabilityChanged() {
        while (channel.isWritable() && !waiting.isEmpty()) {
            String text = waiting.remove();
            waitingBytes -= cost(text);
            write(text);
        }
        charge();
    }

    void gone() {
        closing = true;
        linger.cancel();
        dropWaiting();
    }

    private void write(String text) {
        channel.write(new TextWebSocketFrame(text), channel.voidPromise());
        if (!channel.isWritable()) {
            channel.flush();
        } else if (!flushDue) {
            flushDue = true;
            listener.flushSoon(this);
        }
    }

    void flush() {
        flushDue = false;
        channel.flush();
    }

    private boolean sendClose(CloseWebSocketFrame frame, Runnable whenSent) {
        if (closing) {
            frame.release();
            return false;
        }
        closing = true;
        dropWaiting();
        linger = listener.loop.schedule(LINGER, channel::close);
        channel.writeAndFlush(frame).addListener(sent -> whenSent.run());
        return true;
    }

    private void dropWaiting() {
        listener.telemetry.count(Count.PUSHES_DROPPED, waiting.size());
        waiting.clear();
        waitingBytes = 0;
        charge();
    }

    private boolean hasMoreThanItsShareOfAFullNode() {
        return charged > 0
                && listener.telemetry.level(Level.UNSENT_BYTES) > listener.limits.buffered()
                && charged >= listener.limits.buffered() / listener.telemetry.level(Level.SLOW_READERS);
    }

    private void charge() {
        long unsent = channel.isActive() ? waitingBytes + channel.bytesBeforeWritable() : 0;
        listener.telemetry.move(Level.UNSENT_BYTES, unsent - charged);
        listener.telemetry.move(Level.SLOW_READERS, Long.signum(unsent) - Long.signum(charged));
        charged = unsent;
    }

    private static int cost(String text) {
        return ByteBufUtil.utf8Bytes(text) + FRAME_OVERHEAD;
    }
}
