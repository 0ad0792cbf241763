package dev.muster.core.sim;

import dev.muster.core.drills.ManualPhone.Countdown;
import dev.muster.core.drills.ManualPhone.Waits;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.PresenceSettings;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads from the live store how long a phone's lease has left, and when a change of its friend's will be pushed to it. */
record WaitReader(LeaseStore leases, PresenceSettings settings) {
    /**
     * @param shown the friend's state on the phone; null if it is not watching
     * @param earlier the debounce that was running at the last read. Later changes share its window.
     */
    CompletableFuture<Waits> read(UserId user, UserId friend, @Nullable State shown, @Nullable Countdown earlier) {
        return leases.inspect(user, Set.of()).thenCombine(leases.read(friend), (own, other) -> {
            Account account = other.account();
            Countdown debounce = null;
            if (shown != null && account != null && account.state() != shown) {
                debounce = earlier != null
                        ? earlier
                        : new Countdown(
                                Clock.ofMicros(account.revision()).plus(settings.debounce()), settings.debounce());
            }
            for (AccountSnapshot.Device device : own.devices()) {
                if (device.left() != null) {
                    boolean inGrace = own.hasLostSocket(device.id());
                    Countdown lease =
                            new Countdown(own.at().plus(device.left()), inGrace ? settings.grace() : settings.lease());
                    return new Waits(lease, inGrace, debounce);
                }
            }
            return new Waits(null, false, debounce);
        });
    }
}
