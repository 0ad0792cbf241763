package dev.muster.console.action;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.console.live.HandLoop;
import dev.muster.console.live.Link;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.Operator;
import dev.muster.styles.Icon;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ActionsTest {
    private final HandLoop loop = new HandLoop();
    private final AtomicInteger operatorsGiven = new AtomicInteger();
    private final List<Outcome.Kind> outcomes = new ArrayList<>();
    /** No action here uses it. It only has to take the note of an unlock. */
    private final Operator operator = (Operator) Proxy.newProxyInstance(
            Operator.class.getClassLoader(),
            new Class<?>[] {Operator.class},
            (self, method, arguments) -> Futures.done());

    private final Gate gate = new Gate(
            new Link(
                    Link.Kind.ATTACHED,
                    null,
                    reason -> {
                        operatorsGiven.incrementAndGet();
                        return operator;
                    },
                    null,
                    null,
                    null,
                    () -> {}),
            loop);
    private final Actions actions = new Actions(gate, loop, outcome -> outcomes.add(outcome.kind()));
    private final Action change =
            actions.register(Action.change("Change", Icon.SWEEPS, operator -> completedFuture("Changed."))
                    .on("F1"));

    @Test
    void lockedAttachmentIsNeverGivenAnOperatorEvenByAShortcut() {
        actions.run(change);
        actions.runShortcut("F1"::equals);
        assertThat(outcomes).containsExactly(Outcome.Kind.REFUSED, Outcome.Kind.REFUSED);
        assertThat(operatorsGiven).hasValue(0);
    }

    @Test
    void unlockNeedsAReasonAndLapsesAfterFifteenMinutes() {
        assertThatThrownBy(() -> gate.unlock("eu", "eu", " ")).hasMessageContaining("reason");
        gate.unlock("eu", " eu ", "Ticket 7");
        loop.pass(ofSeconds(899));
        actions.run(change);
        loop.pass(ofSeconds(1));
        assertThat(gate.locked().get()).isTrue();
        assertThat(outcomes).containsExactly(Outcome.Kind.DONE);
    }

    @Test
    void unlockLapsesWhileALaptopSleeps() {
        gate.unlock("eu", "eu", "Ticket 7");
        loop.sleep(ofHours(1));
        actions.run(change);
        assertThat(outcomes).containsExactly(Outcome.Kind.REFUSED);
    }

    @Test
    void changeThatIsNotAnsweredHasAnUnknownOutcomeWhereAReadHasFailed() {
        gate.unlock("eu", "eu", "Ticket 7");
        actions.run(Action.change("Change", Icon.SWEEPS, operator -> failedFuture(new Unavailable("Timed out."))));
        actions.run(Action.read("Read", Icon.SWEEPS, () -> failedFuture(new Unavailable("Timed out."))));
        assertThat(outcomes).containsExactly(Outcome.Kind.OUTCOME_UNKNOWN, Outcome.Kind.FAILED);
    }
}
