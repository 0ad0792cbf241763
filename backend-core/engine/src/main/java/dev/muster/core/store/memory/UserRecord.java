package dev.muster.core.store.memory;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Fix;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.DeviceEvent;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.SettleResult;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is held for one user: what Redis keeps under the keys with their hash tag. Guarded by its partition. */
final class UserRecord {
    static final Duration DAY = Duration.ofDays(1);
    private static final int MAX_EVENTS = 10;
    private static final DeviceId UNKNOWN_DEVICE = new DeviceId("unknown");

    final UserId user;

    /** In the order of their ids. */
    final List<DeviceRecord> devices = new ArrayList<>(1);

    List<NodeId> watchers = List.of();
    /** Newest first. */
    final List<DeviceEvent> events = new ArrayList<>(0);

    @Nullable
    Account account;

    Instant accountUntil = Instant.MAX;

    @Nullable
    Activity activity;

    @Nullable
    VersionedRules rules;

    @Nullable
    Expiring<Fix> fix;

    long version;

    UserRecord(UserId user) {
        this.user = user;
    }

    /** Drops what has run out, and says how many keys that was. */
    int expire(Instant now) {
        int before = keys();
        devices.removeIf(device -> device.expire(now));
        if (!now.isBefore(accountUntil)) {
            account = null;
            activity = null;
            accountUntil = Instant.MAX;
        }
        if (!events.isEmpty() && !now.isBefore(events.get(0).at().plus(DAY))) {
            events.clear();
        }
        if (fix != null && fix.isOverAt(now)) {
            fix = null;
        }
        if (rules != null && !now.isBefore(rules.sharing().until().plus(DAY))) {
            rules = null;
            version = 0;
        }
        return before - keys();
    }

    void erase() {
        devices.clear();
        events.clear();
        watchers = List.of();
        account = null;
        accountUntil = Instant.MAX;
        activity = null;
        rules = null;
        fix = null;
    }

    /** Whether taking a lease now would count as a flap. */
    boolean wouldFlap(Instant now) {
        return account != null
                && account.state() == State.OFFLINE
                && Clock.micros(now.minus(ofMinutes(1))) < account.revision()
                && (events.isEmpty() || events.get(0).cause() != Cause.CLOSED);
    }

    int keys() {
        return expiringKeys()
                + one(account != null && accountUntil.equals(Instant.MAX))
                + one(hasListed())
                + one(!watchers.isEmpty());
    }

    int expiringKeys() {
        int ofDevices = 0;
        for (DeviceRecord device : devices) {
            ofDevices += device.keys();
        }
        return ofDevices
                + one(!accountUntil.equals(Instant.MAX))
                + one(!events.isEmpty())
                + one(rules != null)
                + one(fix != null);
    }

    boolean hasListed() {
        for (DeviceRecord device : devices) {
            if (device.listed) {
                return true;
            }
        }
        return false;
    }

    /** The device's record, created blank if there is none. One that is left blank is dropped again. */
    DeviceRecord device(DeviceId id) {
        int at = 0;
        while (at < devices.size() && devices.get(at).id.compareTo(id) < 0) {
            at++;
        }
        if (at == devices.size() || !devices.get(at).id.equals(id)) {
            devices.add(at, new DeviceRecord(id));
        }
        return devices.get(at);
    }

    Set<NodeId> holders() {
        return devices.stream()
                .flatMap(device -> Stream.ofNullable(device.holder))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    void setWatching(NodeId node, boolean watching) {
        watchers = Stream.concat(watchers.stream(), Stream.of(node))
                .filter(other -> watching || !other.equals(node))
                .distinct()
                .sorted(Comparator.comparing(NodeId::toString))
                .toList();
    }

    /** The state by the leases of the listed devices. */
    State leased() {
        State state = State.OFFLINE;
        for (DeviceRecord device : devices) {
            state = device.listed ? state.with(device.state()) : state;
        }
        return state;
    }

    void note(@Nullable Activity heard) {
        if (heard != null
                && (activity == null
                        || heard.at().toEpochMilli() > activity.at().toEpochMilli())) {
            activity = new Activity(heard.at().truncatedTo(ChronoUnit.MILLIS), heard.device());
        }
    }

    void log(Instant now, DeviceId device, Cause cause, State state) {
        events.add(0, new DeviceEvent(now.truncatedTo(ChronoUnit.MILLIS), device, cause, state));
        if (events.size() > MAX_EVENTS) {
            events.remove(MAX_EVENTS);
        }
    }

    void unlist(Instant now, DeviceRecord device, Cause cause) {
        device.route = null;
        device.holder = null;
        device.sessions = List.of();
        device.rooms = null;
        if (device.listed) {
            device.listed = false;
            log(now, device.id, cause, State.OFFLINE);
        }
    }

    /** Settles the account, as {@link LeaseStore} defines it. */
    SettleResult settle(Instant now, Cause cause, boolean assumeOnline, boolean marks) {
        for (DeviceRecord device : devices) {
            if (device.listed && device.lease == null) {
                unlist(now, device, cause);
            }
        }
        State state = leased();
        boolean onlyNoted = !accountUntil.equals(Instant.MAX);
        boolean changed =
                account == null ? assumeOnline || onlyNoted || state != State.OFFLINE : state != account.state();
        if (changed) {
            long revision = Math.max(account == null ? 0 : account.revision() + 1, Clock.micros(now));
            Activity lastSeen =
                    requireNonNullElse(activity, new Activity(now.truncatedTo(ChronoUnit.MILLIS), UNKNOWN_DEVICE));
            boolean offline = state == State.OFFLINE;
            account = new Account(state, revision, offline ? lastSeen : null, offline, marks);
            accountUntil = Instant.MAX;
        } else if (account == null) {
            activity = null;
        }
        return new SettleResult(user, account, changed, watchers.isEmpty() ? Set.of() : new LinkedHashSet<>(watchers));
    }

    private static int one(boolean present) {
        return present ? 1 : 0;
    }
}
