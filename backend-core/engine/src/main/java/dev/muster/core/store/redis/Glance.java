package dev.muster.core.store.redis;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** A sweep's first look at an account. It uses plain commands, which cost Redis a third of what the script does. */
record Glance(ShardedRedis redis, UserId user) {
    private record Found(Map<String, String> account, Set<String> listed, Set<String> watchers) {}

    CompletableFuture<AccountSnapshot> with(Set<DeviceId> strays) {
        Keys keys = redis.keys();
        return redis.<Found>call(keys.account(user), (commands, key) -> {
                    CompletableFuture<Map<String, String>> account =
                            commands.hgetall(key).toCompletableFuture();
                    CompletableFuture<Set<String>> listed =
                            commands.smembers(keys.devices(user)).toCompletableFuture();
                    return commands.smembers(keys.watchers(user))
                            .thenCompose(watchers -> account.thenCombine(
                                    listed, (fields, devices) -> new Found(fields, devices, watchers)));
                })
                .thenCompose(found -> {
                    Set<String> names = new TreeSet<>(found.listed());
                    strays.forEach(stray -> names.add(stray.value()));
                    return devices(List.copyOf(names), found.listed()).thenApply(devices -> snapshot(found, devices));
                });
    }

    private CompletableFuture<List<AccountSnapshot.Device>> devices(List<String> names, Set<String> listed) {
        if (names.isEmpty()) {
            return completedFuture(List.of());
        }
        String[] keys = new String[2 * names.size()];
        Arrays.setAll(
                keys,
                i -> i % 2 == 0
                        ? redis.keys().lease(user, names.get(i / 2))
                        : redis.keys().route(user, names.get(i / 2)));
        return redis.call(keys[0], (commands, first) -> {
            List<CompletableFuture<Long>> left = new ArrayList<>(names.size());
            for (int i = 0; i < keys.length; i += 2) {
                left.add(commands.pttl(keys[i]).toCompletableFuture());
            }
            return redis.getAll(commands, keys).thenCombine(Futures.every(left), (values, timed) -> {
                List<AccountSnapshot.Device> devices = new ArrayList<>(names.size());
                for (int i = 0; i < names.size(); i++) {
                    devices.add(device(
                            names.get(i),
                            listed,
                            values.get(2 * i),
                            values.get(2 * i + 1),
                            left.get(i).join()));
                }
                return devices;
            });
        });
    }

    private static AccountSnapshot.Device device(
            String name, Set<String> listed, Optional<String> lease, Optional<String> route, long millisLeft) {
        return new AccountSnapshot.Device(
                new DeviceId(name),
                listed.contains(name),
                lease.map(value -> value.equals("away") ? State.AWAY : State.ONLINE)
                        .orElse(State.OFFLINE),
                millisLeft < 0 ? null : ofMillis(millisLeft),
                route.map(text -> Route.parse(text).orElse(Route.UNREADABLE)).orElse(null),
                null,
                List.of(),
                List.of());
    }

    private AccountSnapshot snapshot(Found found, List<AccountSnapshot.Device> devices) {
        Set<NodeId> watchers = new HashSet<>();
        found.watchers().forEach(text -> NodeId.parse(text).ifPresent(watchers::add));
        return new AccountSnapshot(
                user, Instant.now(), QuickRead.accountIn(found.account()), null, devices, watchers, List.of());
    }
}
