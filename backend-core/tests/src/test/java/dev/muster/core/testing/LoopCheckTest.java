package dev.muster.core.testing;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Batcher;
import dev.muster.core.loop.Futures;
import dev.muster.core.socket.NettyLoop;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoopCheckTest {
    @AutoClose
    private final NettyLoop loop = new NettyLoop("checked");

    @Test
    void confinedStateMayBeUsedOnItsLoop() {
        Batcher batcher = new Batcher(loop, ofDays(1));

        loop.call(() -> {
                    batcher.run(() -> {});
                    return Futures.done();
                })
                .join();

        assertThat(LoopCheck.takeViolations()).isEmpty();
    }

    @Test
    void returningToTheLoopFromAnotherThreadIsCaught() {
        loop.on(Futures.done()).join();

        assertThat(LoopCheck.takeViolations().keySet())
                .singleElement()
                .asString()
                .startsWith("Loop.on in LoopCheckTest.java:");
    }

    @Test
    void useFromAnotherThreadIsCaught() {
        new Batcher(loop, ofDays(1)).run(() -> {});

        assertThat(LoopCheck.takeViolations()).containsOnlyKeys("Batcher.open");
    }
}
