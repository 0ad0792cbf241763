package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Page;
import dev.muster.core.model.Route;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Keyspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

final class MemoryKeyspace implements Keyspace {
    /**
     * A cursor is this prefix and the last id walked. The prefix keeps a user named {@code 0} from being taken for the
     * first page's cursor.
     */
    private static final String AFTER = ">";

    private static final int KEYS_PER_USER = 5;

    private final Partitions partitions;

    MemoryKeyspace(Partitions partitions) {
        this.partitions = partitions;
    }

    @Override
    public boolean hasServers() {
        return false;
    }

    @Override
    public int slotOf(UserId user) {
        return Partitions.slotOf(user);
    }

    @Override
    public CompletableFuture<List<Segment>> segments() {
        return completedFuture(partitions.all().stream()
                .map(partition ->
                        new Segment(partition.name(), partition.figures().keys(), partitions.slotsOf(partition)))
                .toList());
    }

    @Override
    public CompletableFuture<WalkPage> walk(String segment, String cursor, int keys) {
        Optional<Partition> partition = partitions.all().stream()
                .filter(each -> each.name().equals(segment))
                .findFirst();
        if (partition.isEmpty()) {
            return failedFuture(new Unavailable("There is no " + segment + "."));
        }
        List<UserKey> found = new ArrayList<>();
        AtomicInteger walked = new AtomicInteger();
        String after = cursor.equals(Page.START) ? "" : cursor.substring(AFTER.length());
        Optional<String> last = partition.get().visitAfter(after, Math.max(1, keys / KEYS_PER_USER), record -> {
            walked.addAndGet(record.keys());
            if (record.account != null || record.hasListed() || !record.watchers.isEmpty()) {
                found.add(new UserKey(record.user, null));
            }
            record.devices.stream()
                    .filter(device -> device.keys() > 0)
                    .forEach(device -> found.add(new UserKey(record.user, device.id)));
        });
        return completedFuture(new WalkPage(
                new Page<>(found, last.map(id -> AFTER + id).orElse(null)), walked.get()));
    }

    @Override
    public CompletableFuture<Void> dropRoute(UserId user, DeviceId device, Route route) {
        return partitions.run(user, (record, now) -> {
            if (route.equals(record.device(device).route)) {
                record.device(device).route = null;
            }
        });
    }

    /** Does nothing: a lease with no expiry can only come from another program writing to Redis. */
    @Override
    public CompletableFuture<Void> makeMortal(UserId user, DeviceId device, Duration time) {
        return Futures.done();
    }

    @Override
    public CompletableFuture<Long> keysOf(UserId user) {
        return partitions.step(user, (record, now) -> (long) record.keys());
    }

    @Override
    public CompletableFuture<Void> erase(UserId user) {
        return partitions.run(user, (record, now) -> record.erase());
    }
}
