package dev.muster.core.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One session of {@link SessionLoad}: it connects, says hello, watches some users, gets their presence and closes
 * cleanly. It reads and writes the WebSocket's bytes itself, because with Netty's HTTP and WebSocket codecs a session
 * would cost the load generator about as much as it costs the node.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the socket, which ends the session.
final class ShortSession extends ByteToMessageDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(ShortSession.class);
    private static final ByteBuf END_OF_HEADERS = Unpooled.wrappedBuffer("\r\n\r\n".getBytes(US_ASCII));
    private static final int FINAL = 0x80;
    private static final int MASKED = 0x80;
    private static final int TEXT = 1;
    private static final int CLOSE = 8;
    private static final int LENGTH_IN_TWO_BYTES = 126;
    private static final int TRY_AGAIN_LATER = 1013;
    private static final byte[] NORMAL_CLOSURE = {0x03, (byte) 0xE8};

    enum Outcome {
        COMPLETED,
        REFUSED,
        /** Refused, and told when to come back. */
        REFUSED_WITH_RETRY_AFTER,
        TIMED_OUT,
        /** The socket broke, or the node gave a wrong answer. */
        FAILED
    }

    private enum Stage {
        UPGRADING,
        GREETING,
        WATCHING,
        CLOSING
    }

    private final byte[] upgrade;
    private final String hello;
    private final String watch;
    private final Consumer<Outcome> onOutcome;
    private Stage stage = Stage.UPGRADING;
    private int usersSeen;
    private boolean ended;

    /** {@code onOutcome} is called once, on the channel's thread. */
    ShortSession(byte[] upgrade, String hello, String watch, Consumer<Outcome> onOutcome) {
        this.upgrade = upgrade;
        this.hello = hello;
        this.watch = watch;
        this.onOutcome = onOutcome;
    }

    static byte[] upgradeRequest(URI socket) {
        return ("GET " + socket.getPath() + " HTTP/1.1\r\nHost: " + socket.getAuthority()
                        + "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13"
                        + "\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n")
                .getBytes(US_ASCII);
    }

    /** Gives the session this outcome, unless it has one. */
    void end(Outcome outcome) {
        if (!ended) {
            ended = true;
            onOutcome.accept(outcome);
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.writeAndFlush(Unpooled.wrappedBuffer(upgrade), context.voidPromise());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        LOG.debug("A session's socket failed, and is closed", failure);
        context.close();
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        if (stage == Stage.UPGRADING) {
            readHeaders(context, in);
        } else {
            readFrame(context, in);
        }
    }

    private void readHeaders(ChannelHandlerContext context, ByteBuf in) {
        int end = ByteBufUtil.indexOf(END_OF_HEADERS, in);
        if (end < 0) {
            return;
        }
        String headers = in.readCharSequence(end + END_OF_HEADERS.readableBytes() - in.readerIndex(), US_ASCII)
                .toString();
        if (headers.startsWith("HTTP/1.1 101")) {
            stage = Stage.GREETING;
            send(context, TEXT, hello.getBytes(UTF_8));
        } else {
            boolean saysWhen = headers.toLowerCase(Locale.ROOT).contains("retry-after:");
            end(headers.startsWith("HTTP/1.1 503") ? refusal(saysWhen) : Outcome.FAILED);
            context.close();
        }
    }

    /** A node's frames to such a session are whole, and shorter than 64 KiB. */
    private void readFrame(ChannelHandlerContext context, ByteBuf in) {
        int start = in.readerIndex();
        if (in.readableBytes() < 2) {
            return;
        }
        int shortLength = in.getUnsignedByte(start + 1);
        int header = shortLength == LENGTH_IN_TWO_BYTES ? 4 : 2;
        if (in.readableBytes() < header) {
            return;
        }
        int length = shortLength == LENGTH_IN_TWO_BYTES ? in.getUnsignedShort(start + 2) : shortLength;
        if (in.readableBytes() < header + length) {
            return;
        }
        int opcode = in.getByte(start) & 0x0F;
        in.skipBytes(header + length);
        if (opcode == TEXT && stage != Stage.CLOSING) {
            onText(context, in.toString(start + header, length, UTF_8));
        } else if (opcode == CLOSE) {
            if (length >= 2 && in.getUnsignedShort(start + header) == TRY_AGAIN_LATER) {
                end(stage == Stage.CLOSING ? Outcome.FAILED : Outcome.REFUSED);
            }
            end(stage == Stage.CLOSING ? Outcome.COMPLETED : Outcome.FAILED);
            context.close();
        }
    }

    private void onText(ChannelHandlerContext context, String text) {
        if (text.startsWith("{\"type\":\"welcome\"")) {
            stage = Stage.WATCHING;
            send(context, TEXT, watch.getBytes(UTF_8));
        } else if (text.startsWith("{\"type\":\"error\"")) {
            end(
                    text.contains("\"code\":\"unavailable\"")
                            ? refusal(text.contains("\"retryAfterMs\":"))
                            : Outcome.FAILED);
            sayGoodbye(context);
        } else if (text.startsWith("{\"type\":\"presence\"")) {
            if (text.contains("\"offline\"") || text.contains("\"unknown\"")) {
                end(Outcome.FAILED);
            }
            for (int at = text.indexOf("\"state\""); at >= 0; at = text.indexOf("\"state\"", at + 1)) {
                usersSeen++;
            }
            if (usersSeen >= SocketUsers.WATCHES) {
                sayGoodbye(context);
            }
        }
    }

    private void sayGoodbye(ChannelHandlerContext context) {
        stage = Stage.CLOSING;
        send(context, CLOSE, NORMAL_CLOSURE);
    }

    private static Outcome refusal(boolean saysWhen) {
        return saysWhen ? Outcome.REFUSED_WITH_RETRY_AFTER : Outcome.REFUSED;
    }

    /** A client must mask its frames. A mask of zero leaves the payload as it is. */
    private static void send(ChannelHandlerContext context, int opcode, byte[] payload) {
        ByteBuf frame = context.alloc().ioBuffer(payload.length + 8).writeByte(FINAL | opcode);
        if (payload.length < LENGTH_IN_TWO_BYTES) {
            frame.writeByte(MASKED | payload.length);
        } else {
            frame.writeByte(MASKED | LENGTH_IN_TWO_BYTES).writeShort(payload.length);
        }
        context.writeAndFlush(frame.writeInt(0).writeBytes(payload), context.voidPromise());
    }
}
