package dev.muster.console.action;

import static java.time.Duration.ofMinutes;

import dev.muster.console.live.Link;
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

/** Keeps an attached deployment read-only until someone names it and gives a reason, and then for a quarter of an hour. */
public final class Gate {
    public static final Duration LAPSES_AFTER = ofMinutes(15);

    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

    private final Link link;
    private final Loop loop;
    private final ReadOnlyBooleanWrapper locked;
    private final ReadOnlyStringWrapper offBecause = new ReadOnlyStringWrapper("");
    private String reason = "";
    private Instant until = Instant.MAX;
    private Loop.Timer lapse = Loop.Timer.NONE;

    public Gate(Link link, Loop loop) {
        this.link = link;
        this.loop = loop;
        locked = new ReadOnlyBooleanWrapper(link.kind().isAttached());
    }

    public ReadOnlyBooleanProperty locked() {
        return locked.getReadOnlyProperty();
    }

    /** Why no change may be tried now, locked or not; empty if one may. */
    public ReadOnlyStringProperty offBecause() {
        return offBecause.getReadOnlyProperty();
    }

    /** A change that is sent to a store that is not answering could run long after it was given up. */
    public void setOffBecause(String why) {
        offBecause.set(why);
    }

    public boolean isOpen() {
        return !locked.get() && offBecause.get().isEmpty() && loop.clock().now().isBefore(until);
    }

    /** When an unlock lapses. */
    public Instant until() {
        return until;
    }

    public void unlock(String deployment, String typedName, String typedReason) {
        checkNotOff();
        if (!typedName.strip().equals(deployment)) {
            throw Refusal.badInput("That is not this deployment's name. Type " + deployment + ".");
        } else if (typedReason.isBlank()) {
            throw Refusal.badInput("Give a reason, such as a ticket's number.");
        }
        reason = Author.here(typedReason).reason();
        Futures.when(
                link.operator().apply(reason).note("Unlock the console"),
                noted -> {},
                failure -> LOG.warn("The unlock is not in the audit log: {}", Futures.message(failure)));
        until = loop.clock().now().plus(LAPSES_AFTER);
        lapse.cancel();
        lapse = loop.schedule(LAPSES_AFTER, this::lock);
        locked.set(false);
    }

    /** Takes an erased user's id out of the reason, which later actions would otherwise write to the audit log again. */
    public void forget(UserId user) {
        reason = Author.here(reason).without(user).reason();
    }

    public void lock() {
        lapse.cancel();
        locked.set(link.kind().isAttached());
    }

    Operator operator() {
        check();
        return link.operator().apply(reason);
    }

    void check() {
        // A timer stands still while a laptop sleeps, and the time of day does not.
        if (!loop.clock().now().isBefore(until)) {
            lock();
        }
        if (locked.get()) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "This attachment is read-only. Unlock it in the banner first.");
        }
        checkNotOff();
    }

    private void checkNotOff() {
        if (!offBecause.get().isEmpty()) {
            throw new Refusal(Refusal.Code.CONFLICT, "Actions are off. " + offBecause.get());
        }
    }
}
