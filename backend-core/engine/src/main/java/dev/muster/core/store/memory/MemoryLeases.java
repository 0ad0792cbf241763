package dev.muster.core.store.memory;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.SettleResult;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class MemoryLeases implements LeaseStore {
    private final Partitions partitions;
    private final boolean marks;

    MemoryLeases(Partitions partitions, boolean marks) {
        this.marks = marks;
        this.partitions = partitions;
    }

    @Override
    public CompletableFuture<TakeResult> take(
            Claim claim, State state, Duration time, Instant heardAt, Cause cause, int maxDevices) {
        return partitions.step(claim.user(), (record, now) -> {
            DeviceRecord device = record.device(claim.device());
            Route before = device.route;
            if (partitions.isFenced(claim.user())) {
                return new TakeResult.Fenced();
            } else if (before != null && before.outranks(claim.route())) {
                return new TakeResult.Outranked();
            }
            long others = record.devices.stream()
                    .filter(other -> other.listed && !other.equals(device) && other.lease != null)
                    .count();
            if (others >= maxDevices) {
                return new TakeResult.TooManyDevices();
            }
            boolean own = claim.route().equals(before);
            boolean flapped = record.wouldFlap(now);
            if (!device.listed || !own || device.state() != state || cause == Cause.DRAINED) {
                record.log(now, device.id, cause, state);
            }
            device.listed = true;
            device.lease = state;

            device.route = claim.route();
            device.holder = claim.route().node();
            device.open(claim.session());
            device.endAt(now.plus(time));
            record.note(new Activity(heardAt, device.id));
            return new TakeResult.Held(record.settle(now, Cause.EXPIRED, false, marks), own ? null : before, flapped);
        });
    }

    @Override
    public CompletableFuture<Optional<SettleResult>> change(Claim claim, State state, Duration time, Instant heardAt) {
        return partitions.step(claim.user(), (record, now) -> {
            DeviceRecord device = record.device(claim.device());
            if (!device.listed || device.lease == null || !claim.route().equals(device.route)) {
                return Optional.empty();
            }
            if (device.lease != state) {
                record.log(now, device.id, Cause.CHANGED, state);
            }
            device.lease = state;
            device.endAt(now.plus(time));
            record.note(new Activity(heardAt, device.id));
            return Optional.of(record.settle(now, Cause.EXPIRED, false, marks));
        });
    }

    @Override
    public CompletableFuture<Boolean> renew(Claim claim, State state, Duration time) {
        return partitions.step(claim.user(), (record, now) -> {
            DeviceRecord device = record.device(claim.device());
            device.endAt(now.plus(time));
            return claim.route().equals(device.route) && device.state() == state;
        });
    }

    @Override
    public CompletableFuture<Boolean> shorten(Claim claim, Duration time, Instant heardAt) {
        return partitions.step(claim.user(), (record, now) -> {
            DeviceRecord device = record.device(claim.device());
            if (!claim.route().equals(device.route)) {
                return false;
            }
            device.endBy(now.plus(time));
            if (record.account != null) {
                record.note(new Activity(heardAt, claim.device()));
            }
            record.log(now, claim.device(), Cause.BROKEN, device.state());
            return true;
        });
    }

    @Override
    public CompletableFuture<SettleResult> release(Claim claim, Instant heardAt, Cause cause, boolean assumeOnline) {
        return partitions.step(claim.user(), (record, now) -> {
            DeviceRecord device = record.device(claim.device());
            Activity heard = null;
            if (device.route == null || device.route.equals(claim.route())) {
                device.lease = null;
                record.unlist(now, device, cause);
                heard = new Activity(heardAt, claim.device());
            }
            return settleUnlessFenced(record, now, heard, Cause.EXPIRED, assumeOnline);
        });
    }

    @Override
    public CompletableFuture<Void> noteActivity(Claim claim, Instant heardAt) {
        return partitions.run(claim.user(), (record, now) -> {
            Account account = record.account;
            if (partitions.isFenced(claim.user())) {
                return;
            } else if (account == null
                    || (account.lastSeen() != null
                            && account.revision() < claim.route().connection()
                            && account.lastSeen().at().toEpochMilli() < heardAt.toEpochMilli())) {
                record.account = null;
                record.accountUntil = now.plus(UserRecord.DAY);
            }
            record.note(new Activity(heardAt, claim.device()));
        });
    }

    @Override
    public CompletableFuture<SettleResult> settle(
            UserId user, Set<DeviceId> strays, @Nullable Activity activity, Cause cause) {
        return partitions.step(user, (record, now) -> {
            for (DeviceId stray : strays) {
                DeviceRecord device = record.device(stray);
                if (device.lease != null) {
                    device.listed = true;
                } else {
                    device.route = null;
                }
            }
            return settleUnlessFenced(record, now, activity, cause, false);
        });
    }

    @Override
    public CompletableFuture<SaveResult> markSaved(UserId user, long revision) {
        return partitions.step(user, (record, now) -> {
            Account account = record.account;
            if (partitions.isFenced(user)) {
                return SaveResult.FENCED;
            } else if (account != null && account.state() == State.OFFLINE && account.revision() == revision) {
                record.account = new Account(State.OFFLINE, revision, account.lastSeen(), false, account.unsent());
                record.accountUntil = account.unsent() ? record.accountUntil : now.plus(UserRecord.DAY);
                return account.unsaved() ? SaveResult.MARKED : SaveResult.UNCHANGED;
            }
            return SaveResult.UNCHANGED;
        });
    }

    @Override
    public CompletableFuture<Void> markSent(UserId user, State state, long revision) {
        return partitions.run(user, (record, now) -> {
            Account account = record.account;
            if (account != null && account.unsent() && account.revision() == revision) {
                record.account = new Account(account.state(), revision, account.lastSeen(), account.unsaved(), false);
                if (state == State.OFFLINE && account.state() == state && !account.unsaved()) {
                    record.accountUntil = now.plus(UserRecord.DAY);
                }
            }
        });
    }

    @Override
    public CompletableFuture<Void> putRooms(Claim claim, List<RoomName> rooms) {
        return partitions.run(claim.user(), (record, now) -> {
            DeviceRecord device = record.device(claim.device());
            if (device.holder != null && claim.route().equals(device.route)) {
                device.rooms = rooms.isEmpty() ? null : Map.entry(claim.route(), rooms);
            }
        });
    }

    @Override
    public CompletableFuture<AccountRead> read(UserId user) {
        return partitions.step(user, (record, now) -> new AccountRead(record.account, record.leased()));
    }

    @Override
    public CompletableFuture<Set<NodeId>> routes(UserId user) {
        return partitions.step(
                user,
                (record, now) -> record.devices.stream()
                        .flatMap(device -> Stream.ofNullable(device.route))
                        .map(Route::node)
                        .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    @Override
    public CompletableFuture<AccountSnapshot> inspect(UserId user, Set<DeviceId> strays) {
        return partitions.step(user, (record, now) -> {
            List<AccountSnapshot.Device> devices = record.devices.stream()
                    .filter(device -> device.listed || strays.contains(device.id))
                    .map(device -> new AccountSnapshot.Device(
                            device.id,
                            device.listed,
                            device.state(),
                            device.leftAt(now),
                            device.route,
                            device.holder,
                            device.sessions,
                            device.roomsIn()))
                    .toList();
            return new AccountSnapshot(
                    user,
                    now,
                    record.account,
                    record.activity,
                    devices,
                    new LinkedHashSet<>(record.watchers),
                    List.copyOf(record.events));
        });
    }

    private SettleResult settleUnlessFenced(
            UserRecord record, Instant now, @Nullable Activity heard, Cause cause, boolean assumeOnline) {
        if (partitions.isFenced(record.user)) {
            return new SettleResult(record.user, null, false, Set.of());
        }
        record.note(heard);
        return record.settle(now, cause, assumeOnline, marks);
    }
}
