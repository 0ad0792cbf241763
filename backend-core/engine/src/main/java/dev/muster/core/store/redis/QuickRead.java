package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.LeaseStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads an account with two plain commands, whatever its devices, since a session reads many and a script costs Redis several
 * times as much. Every write to a lease settles the account in the same step. So the stored state is the leased one unless a
 * lease has run out, and it is enough to count the leases.
 */
record QuickRead(ShardedRedis redis, UserId user) {
    static final String UNSENT = "unsent:";
    private static final String HOLDER = "holder:";
    private static final List<String> FIELDS = List.of("state", "revision", "last_seen", "last_seen_device", "unsaved");

    /** Empty if the keys do not agree, so that only an atomic read can tell. With the devices known, it is one round trip. */
    CompletableFuture<Optional<LeaseStore.AccountRead>> attempt() {
        CompletableFuture<Map<String, String>> stored =
                redis.call(redis.keys().account(user), (commands, key) -> commands.hgetall(key));
        List<String> expected = redis.knownDevices().of(user);
        CompletableFuture<Boolean> allExpected = expected.isEmpty() ? completedFuture(false) : allHaveLeases(expected);
        return stored.thenCompose(fields -> {
            Account account = accountIn(fields);
            State state = account == null ? State.OFFLINE : account.state();
            List<String> held = devicesIn(fields);
            boolean asExpected = held.size() == expected.size() && held.containsAll(expected);
            if (!asExpected) {
                redis.knownDevices().put(user, held);
            }
            CompletableFuture<Boolean> agrees = state == State.OFFLINE
                    ? hasNoDevices()
                    : asExpected || held.isEmpty()
                            ? allExpected.thenApply(all -> all && asExpected)
                            : allHaveLeases(held);
            return agrees.thenApply(
                    sure -> sure ? Optional.of(new LeaseStore.AccountRead(account, state)) : Optional.empty());
        });
    }

    static @Nullable Account accountIn(Map<String, String> fields) {
        List<String> values = new ArrayList<>(FIELDS.size());
        FIELDS.forEach(field -> values.add(fields.get(field)));
        return RedisLeases.account(new ScriptReply(values), fields.containsKey(UNSENT + fields.get("revision")));
    }

    private static List<String> devicesIn(Map<String, String> fields) {
        List<String> devices = new ArrayList<>(2);
        for (String field : fields.keySet()) {
            if (field.startsWith(HOLDER)) {
                devices.add(field.substring(HOLDER.length()));
            }
        }
        return devices;
    }

    private CompletableFuture<Boolean> allHaveLeases(List<String> devices) {
        String[] leases = new String[devices.size()];
        Arrays.setAll(leases, i -> redis.keys().lease(user, devices.get(i)));
        return redis.call(
                leases[0], (commands, key) -> commands.exists(leases).thenApply(found -> found == leases.length));
    }

    private CompletableFuture<Boolean> hasNoDevices() {
        return redis.call(
                redis.keys().devices(user),
                (commands, key) -> commands.exists(key).thenApply(found -> found == 0));
    }
}
