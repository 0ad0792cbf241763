package dev.muster.core.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Until it is closed, captures what Muster logs in this process at a level or above, instead of printing it. */
public final class Logs implements AutoCloseable {
    private final Logger muster = (Logger) LoggerFactory.getLogger("dev.muster");
    private final Level before = muster.getLevel();
    private final ListAppender<ILoggingEvent> kept = new ListAppender<>();

    public Logs(String level) {
        kept.start();
        muster.addAppender(kept);
        muster.setAdditive(false);
        muster.setLevel(Level.toLevel(level));
    }

    /** Returns the lines logged since the last call. */
    public List<String> take() {
        synchronized (kept) {
            List<String> lines = kept.list.stream()
                    .map(event ->
                            event.getFormattedMessage() + " " + ThrowableProxyUtil.asString(event.getThrowableProxy()))
                    .toList();
            kept.list.clear();
            return lines;
        }
    }

    @Override
    public void close() {
        muster.detachAppender(kept);
        muster.setAdditive(true);
        muster.setLevel(before);
    }
}
