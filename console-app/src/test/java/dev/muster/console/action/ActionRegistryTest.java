package dev.muster.console.action;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.console.data.ManualLoop;
import dev.muster.console.data.OpenDeployment;
import dev.muster.core.auth.Role;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.Operator;
import dev.muster.styles.Icon;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ActionRegistryTest {
    private final ManualLoop loop = new ManualLoop();
    private final AtomicInteger operatorsGiven = new AtomicInteger();
    private final List<ActionResult.Kind> outcomes = new ArrayList<>();
    private final List<ActionResult> results = new ArrayList<>();
    /** A fake operator whose methods all succeed. Only the audit note of an unlock calls it. */
    private final Operator operator = (Operator) Proxy.newProxyInstance(
            Operator.class.getClassLoader(),
            new Class<?>[] {Operator.class},
            (self, method, arguments) -> Futures.done());

    private final ReadOnlyLock lock = new ReadOnlyLock(
            new OpenDeployment(
                    OpenDeployment.Kind.ATTACHED,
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
    private final ActionRegistry actions = new ActionRegistry(lock, loop, result -> {
        results.add(result);
        outcomes.add(result.kind());
    });
    private final Action change =
            actions.register(Action.change("Change", Icon.SWEEPS, operator -> completedFuture("Changed."))
                    .withShortcut("F1"));

    @Test
    void lockedAttachmentIsNeverGivenAnOperatorEvenByAShortcut() {
        actions.run(change);
        actions.runShortcut("F1"::equals);
        assertThat(outcomes).containsExactly(ActionResult.Kind.REFUSED, ActionResult.Kind.REFUSED);
        assertThat(operatorsGiven).hasValue(0);
    }

    @Test
    void unlockNeedsAReasonAndLapsesAfterFifteenMinutes() {
        assertThatThrownBy(() -> lock.unlock("eu", "eu", " ")).hasMessageContaining("reason");
        lock.unlock("eu", " eu ", "Ticket 7");
        loop.advance(ofSeconds(899));
        actions.run(change);
        loop.advance(ofSeconds(1));
        assertThat(lock.locked().get()).isTrue();
        assertThat(outcomes).containsExactly(ActionResult.Kind.DONE);
    }

    @Test
    void unlockLapsesWhileALaptopSleeps() {
        lock.unlock("eu", "eu", "Ticket 7");
        loop.suspend(ofHours(1));
        actions.run(change);
        assertThat(outcomes).containsExactly(ActionResult.Kind.REFUSED);
    }

    @Test
    void changeThatIsNotAnsweredHasAnUnknownOutcomeWhereAReadHasFailed() {
        lock.unlock("eu", "eu", "Ticket 7");
        actions.run(Action.change("Change", Icon.SWEEPS, operator -> failedFuture(new Unavailable("Timed out."))));
        actions.run(Action.read("Read", Icon.SWEEPS, () -> failedFuture(new Unavailable("Timed out."))));
        assertThat(outcomes).containsExactly(ActionResult.Kind.OUTCOME_UNKNOWN, ActionResult.Kind.FAILED);
    }

    @Test
    void whatARoleMayNotDoIsRefusedBeforeAnyoneUnlocksForIt() {
        actions.setRole(Role.SUPPORT);
        actions.run(change.operatorOnly());

        assertThat(actions.whyOff(change)).isEmpty();
        assertThat(results)
                .singleElement()
                .satisfies(result -> assertThat(result.detail())
                        .contains("needs the operator role", "has the support role")
                        .isEqualTo(actions.whyOff(change.operatorOnly()).orElseThrow()));
        assertThat(operatorsGiven).hasValue(0);
    }

    @Test
    void resultNamesTheTargetThatTheActionStartedOn() {
        lock.unlock("eu", "eu", "Ticket 7");
        AtomicReference<String> shown = new AtomicReference<>("ada");
        CompletableFuture<String> answer = new CompletableFuture<>();
        actions.run(Action.change("Repair", Icon.SWEEPS, any -> answer).on(shown::get));
        shown.set("bob");
        answer.complete("Repaired.");

        assertThat(results).map(ActionResult::headline).containsExactly("Repair: done · ada");
    }
}
