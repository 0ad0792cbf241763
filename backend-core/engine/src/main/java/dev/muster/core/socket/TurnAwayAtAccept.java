package dev.muster.core.socket;

import dev.muster.core.loop.Loop;
import io.netty.channel.Channel;
import io.netty.channel.unix.FileDescriptor;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.AttributeKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides, on its worker's loop, whether each new socket is turned away. Under load, a socket's request has usually arrived by the
 * time that it is accepted. It is then answered here, which spares it a pipeline and a place in the loop's epoll set.
 */
final class TurnAwayAtAccept {
    private static final AttributeKey<Duration> COME_BACK = AttributeKey.valueOf(TurnAwayAtAccept.class, "comeBack");
    private static final int LONGEST_REQUEST = 16 * 1024;
    private static final Logger LOG = LoggerFactory.getLogger(TurnAwayAtAccept.class);

    private final Supplier<Optional<Duration>> turnAway;
    private final boolean encrypted;
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(LONGEST_REQUEST);

    TurnAwayAtAccept(Supplier<Optional<Duration>> turnAway, boolean encrypted) {
        this.turnAway = turnAway;
        this.encrypted = encrypted;
    }

    /** The handler that answers a socket which was turned away but not answered here; empty for one that may go on. */
    static Optional<TurnAwayHandler> handlerFor(Channel socket, Loop loop) {
        return socket.hasAttr(COME_BACK)
                ? Optional.of(new TurnAwayHandler(loop, socket.attr(COME_BACK).get()))
                : Optional.empty();
    }

    /** False if the socket has been answered and closed. Otherwise it needs a pipeline. */
    boolean keep(Channel socket) {
        Duration comeBack = turnAway.get().orElse(null);
        if (comeBack != null && !encrypted && socket instanceof UnixChannel unix && answer(unix.fd(), comeBack)) {
            socket.unsafe().closeForcibly();
            return false;
        } else if (comeBack != null) {
            socket.attr(COME_BACK).set(comeBack);
        }
        return true;
    }

    /** False if the request has yet to arrive. */
    private boolean answer(FileDescriptor socket, Duration comeBack) {
        try {
            if (socket.read(scratch, 0, scratch.capacity()) == 0) {
                return false;
            }
            scratch.clear().put(TurnAwayHandler.response(comeBack));
            socket.write(scratch, 0, scratch.position());
        } catch (IOException e) {
            LOG.trace("A socket broke before it was turned away", e);
        }
        return true;
    }
}
