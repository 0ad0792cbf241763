package dev.muster.console.action;

import static java.time.Duration.ofMinutes;

import dev.muster.console.data.OpenDeployment;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Operator;
import java.time.Duration;
import java.time.Instant;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an attached deployment read-only. The user unlocks it for 15 minutes by typing the deployment's name and a
 * reason.
 */
public final class ReadOnlyLock {
    public static final Duration UNLOCK_DURATION = ofMinutes(15);

    private static final Logger LOG = LoggerFactory.getLogger(ReadOnlyLock.class);

    private final OpenDeployment deployment;
    private final Loop loop;
    private final ReadOnlyBooleanWrapper locked;
    private final ReadOnlyStringWrapper disabledReason = new ReadOnlyStringWrapper("");
    private String reason = "";
    private Instant unlockedUntil = Instant.MAX;
    private Loop.Timer relockTimer = Loop.Timer.NONE;

    public ReadOnlyLock(OpenDeployment deployment, Loop loop) {
        this.deployment = deployment;
        this.loop = loop;
        locked = new ReadOnlyBooleanWrapper(deployment.kind().isAttached());
    }

    public ReadOnlyBooleanProperty locked() {
        return locked.getReadOnlyProperty();
    }

    /** Why changes are disabled even when unlocked, or empty if they are not. */
    public ReadOnlyStringProperty disabledReason() {
        return disabledReason.getReadOnlyProperty();
    }

    /**
     * Disables changes, or enables them if {@code why} is empty. They are disabled while a store is not responding,
     * because a change sent to it could run long after the user gave up.
     */
    public void setDisabledReason(String why) {
        disabledReason.set(why);
    }

    public boolean allowsChanges() {
        return !locked.get()
                && disabledReason.get().isEmpty()
                && loop.clock().now().isBefore(unlockedUntil);
    }

    /** Returns when the latest unlock expires. */
    public Instant unlockedUntil() {
        return unlockedUntil;
    }

    public void unlock(String deploymentName, String typedName, String typedReason) {
        checkNotDisabled();
        if (!typedName.strip().equals(deploymentName)) {
            throw Refusal.badInput("That is not this deployment's name. Type " + deploymentName + ".");
        } else if (typedReason.isBlank()) {
            throw Refusal.badInput("Give a reason, such as a ticket's number.");
        }
        reason = Author.here(typedReason).reason();
        Futures.when(
                deployment.operator().apply(reason).note("Unlock the console"),
                noted -> {},
                failure -> LOG.warn("The unlock is not in the audit log: {}", Futures.message(failure)));
        unlockedUntil = loop.clock().now().plus(UNLOCK_DURATION);
        relockTimer.cancel();
        relockTimer = loop.schedule(UNLOCK_DURATION, this::relock);
        locked.set(false);
    }

    /**
     * Removes an erased user's id from the unlock reason. Later actions would otherwise write it to the audit log
     * again.
     */
    public void redactReason(UserId user) {
        reason = Author.here(reason).without(user).reason();
    }

    public void relock() {
        relockTimer.cancel();
        locked.set(deployment.kind().isAttached());
    }

    Operator operator() {
        checkAllowsChanges();
        return deployment.operator().apply(reason);
    }

    void checkAllowsChanges() {
        // Timers pause while a laptop sleeps, so check the wall clock too.
        if (!loop.clock().now().isBefore(unlockedUntil)) {
            relock();
        }
        if (locked.get()) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "This attachment is read-only. Unlock it in the banner first.");
        }
        checkNotDisabled();
    }

    private void checkNotDisabled() {
        if (!disabledReason.get().isEmpty()) {
            throw new Refusal(Refusal.Code.CONFLICT, "Actions are off. " + disabledReason.get());
        }
    }
}
