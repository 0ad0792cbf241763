package dev.muster.core.repair;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.State;
import dev.muster.core.presence.AccountSnapshot;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;

/** The rules by which a sweep judges an account. */
public final class FindingRules {
    private FindingRules() {}

    /**
     * The findings, most serious first. Every device of a ghost is also an orphan, so a ghost is not counted as both.
     */
    public static Set<Finding> in(AccountSnapshot account, MemberList memberList) {
        return in(account, memberList::isAlive);
    }

    public static Set<Finding> in(AccountSnapshot account, Predicate<NodeId> isAlive) {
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
        if (any(account, device -> hasDeadRoute(device, isAlive))) {
            found.add(Finding.DEAD_ROUTE);
        }
        if (any(account, FindingRules::isImmortal)) {
            found.add(Finding.IMMORTAL);
        }
        if (account.account() != null && account.account().unsaved()) {
            found.add(Finding.UNSAVED);
        }
        if (!account.watchers().stream().allMatch(isAlive)) {
            found.add(Finding.STALE_WATCHER);
        }
        if (account.account() != null && account.account().unsent()) {
            found.add(Finding.UNSENT);
        }
        return found;
    }

    static boolean hasDeadRoute(AccountSnapshot.Device device, Predicate<NodeId> isAlive) {
        return device.route() != null
                ? !device.hasLease() || !isAlive.test(device.route().node())
                : !device.hasLease() && !device.listed();
    }

    static boolean isImmortal(AccountSnapshot.Device device) {
        return device.hasLease() && device.left() == null;
    }

    private static boolean any(AccountSnapshot account, Predicate<AccountSnapshot.Device> test) {
        for (AccountSnapshot.Device device : account.devices()) {
            if (test.test(device)) {
                return true;
            }
        }
        return false;
    }
}
