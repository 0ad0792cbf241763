package dev.muster.core.store.memory;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.Inspection;
import dev.muster.core.presence.Leases;
import dev.muster.core.presence.Settled;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class MemoryLeases implements Leases {
    private final Partitions partitions;

    MemoryLeases(Partitions partitions) {
        this.partitions = partitions;
    }

    @Override
    public CompletableFuture<Take> take(
            Claim claim, State state, Duration time, Instant heardAt, Cause cause, int maxDevices) {
        DeviceId device = claim.device();
        return partitions.step(claim.user(), (record, now) -> {
            Route before = record.route(device);
            if (partitions.isFenced(claim.user())) {
                return new Take.Fenced();
            } else if (before != null && before.outranks(claim.route())) {
                return new Take.Outranked();
            }
            long others = record.listed.stream()
                    .filter(other -> !other.equals(device) && record.leases.containsKey(other))
                    .count();
            if (others >= maxDevices) {
                return new Take.TooManyDevices();
            }
            boolean own = claim.route().equals(before);
            boolean flapped = record.wouldFlap(now);
            if (record.listed.add(device) || !own || record.state(device) != state || cause == Cause.DRAINED) {
                record.log(now, device, cause, state);
            }
            record.leases.put(device, new Expiring<>(state, now.plus(time)));
            record.routes.put(device, new Expiring<>(claim.route(), now.plus(time)));
            record.holders.put(device, claim.route().node());
            record.note(new Activity(heardAt, device));
            return new Take.Held(record.settle(now, Cause.EXPIRED, false), own ? null : before, flapped);
        });
    }

    @Override
    public CompletableFuture<Boolean> renew(Claim claim, State state, Duration time) {
        return partitions.step(claim.user(), (record, now) -> {
            record.leases.computeIfPresent(claim.device(), (device, lease) -> lease.until(now.plus(time)));
            record.routes.computeIfPresent(claim.device(), (device, route) -> route.until(now.plus(time)));
            return claim.route().equals(record.route(claim.device())) && record.state(claim.device()) == state;
        });
    }

    @Override
    public CompletableFuture<Boolean> shorten(Claim claim, Duration time, Instant heardAt) {
        return partitions.step(claim.user(), (record, now) -> {
            if (!claim.route().equals(record.route(claim.device()))) {
                return false;
            }
            Instant end = now.plus(time);
            record.leases.computeIfPresent(
                    claim.device(), (device, lease) -> lease.isOverAt(end) ? lease : lease.until(end));
            record.routes.computeIfPresent(
                    claim.device(), (device, route) -> route.isOverAt(end) ? route : route.until(end));
            if (record.account != null) {
                record.note(new Activity(heardAt, claim.device()));
            }
            record.log(now, claim.device(), Cause.BROKEN, record.state(claim.device()));
            return true;
        });
    }

    @Override
    public CompletableFuture<Settled> release(Claim claim, Instant heardAt, Cause cause, boolean assumeOnline) {
        return partitions.step(claim.user(), (record, now) -> {
            Route route = record.route(claim.device());
            if (route == null || route.equals(claim.route())) {
                record.leases.remove(claim.device());
                record.unlist(now, claim.device(), cause);
                record.note(new Activity(heardAt, claim.device()));
            }
            return record.settle(now, Cause.EXPIRED, assumeOnline && !partitions.isFenced(claim.user()));
        });
    }

    @Override
    public CompletableFuture<Void> note(Claim claim, Instant heardAt) {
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
    public CompletableFuture<Settled> settle(
            UserId user, Set<DeviceId> strays, @Nullable Activity activity, Cause cause) {
        return partitions.step(user, (record, now) -> {
            for (DeviceId stray : strays) {
                if (record.leases.containsKey(stray)) {
                    record.listed.add(stray);
                } else {
                    record.routes.remove(stray);
                }
            }
            record.note(activity);
            return record.settle(now, cause, false);
        });
    }

    @Override
    public CompletableFuture<Boolean> markSaved(UserId user, long revision) {
        return partitions.step(user, (record, now) -> {
            Account account = record.account;
            if (account != null && account.state() == State.OFFLINE && account.revision() == revision) {
                record.account = new Account(State.OFFLINE, revision, account.lastSeen(), false);
                record.accountUntil = now.plus(UserRecord.DAY);
            }
            return !partitions.isFenced(user);
        });
    }

    @Override
    public CompletableFuture<Reading> read(UserId user) {
        return partitions.step(user, (record, now) -> new Reading(record.account, record.leased()));
    }

    @Override
    public CompletableFuture<Set<NodeId>> routes(UserId user) {
        return partitions.step(
                user,
                (record, now) -> record.routes.values().stream()
                        .map(route -> route.value().node())
                        .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    @Override
    public CompletableFuture<Inspection> inspect(UserId user, Set<DeviceId> strays) {
        return partitions.step(user, (record, now) -> {
            List<Inspection.Device> devices = Stream.concat(
                            record.listed.stream(),
                            strays.stream()
                                    .filter(stray ->
                                            record.leases.containsKey(stray) || record.routes.containsKey(stray)))
                    .distinct()
                    .sorted()
                    .map(device -> device(record, device, now))
                    .toList();
            return new Inspection(
                    user,
                    now,
                    record.account,
                    record.activity,
                    devices,
                    new LinkedHashSet<>(record.watchers),
                    List.copyOf(record.events));
        });
    }

    private static Inspection.Device device(UserRecord record, DeviceId device, Instant now) {
        Expiring<State> lease = record.leases.get(device);
        return new Inspection.Device(
                device,
                record.listed.contains(device),
                record.state(device),
                lease == null ? null : lease.leftAt(now),
                record.route(device),
                record.holders.get(device));
    }
}
