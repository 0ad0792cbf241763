package dev.muster.core.store.redis;

import io.lettuce.core.event.command.CommandListener;
import io.lettuce.core.event.command.CommandStartedEvent;
import java.util.concurrent.atomic.LongAdder;

/** Counts the commands that this process sends. */
final class CommandCounter implements CommandListener {
    private final LongAdder sent = new LongAdder();

    @Override
    public void commandStarted(CommandStartedEvent event) {
        sent.increment();
    }

    long sent() {
        return sent.sum();
    }
}
