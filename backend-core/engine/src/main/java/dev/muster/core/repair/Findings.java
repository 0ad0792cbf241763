package dev.muster.core.repair;

import dev.muster.core.fleet.Roll;
import dev.muster.core.model.State;
import dev.muster.core.presence.Inspection;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;

/** The rules by which a sweep judges an account. */
public final class Findings {
    private Findings() {}

    /** Gravest first. A ghost's devices are orphans by definition, so it is not counted as both. */
    public static Set<Finding> in(Inspection account, Roll roll) {
        Set<Finding> found = EnumSet.noneOf(Finding.class);
        State stored = account.stored();
        State leased = account.recomputed();
        if (stored != State.OFFLINE && leased == State.OFFLINE) {
            found.add(Finding.GHOST);
        } else if (any(account, device -> device.listed() && !device.hasLease())) {
            found.add(Finding.ORPHAN);
        }
        boolean leaseIsNotShown =
                leased != State.OFFLINE && stored != leased && (stored == State.OFFLINE || found.isEmpty());
        if (leaseIsNotShown || any(account, device -> device.hasLease() && !device.listed())) {
            found.add(Finding.HIDDEN);
        }
        if (any(account, device -> hasDeadRoute(device, roll))) {
            found.add(Finding.DEAD_ROUTE);
        }
        if (any(account, Findings::isImmortal)) {
            found.add(Finding.IMMORTAL);
        }
        if (account.account() != null && account.account().unsaved()) {
            found.add(Finding.UNSAVED);
        }
        if (!account.watchers().stream().allMatch(roll::isAlive)) {
            found.add(Finding.STALE_WATCHER);
        }
        return found;
    }

    static boolean hasDeadRoute(Inspection.Device device, Roll roll) {
        return device.route() != null
                ? !device.hasLease() || !roll.isAlive(device.route().node())
                : !device.hasLease() && !device.listed();
    }

    static boolean isImmortal(Inspection.Device device) {
        return device.hasLease() && device.left() == null;
    }

    private static boolean any(Inspection account, Predicate<Inspection.Device> test) {
        return account.devices().stream().anyMatch(test);
    }
}
