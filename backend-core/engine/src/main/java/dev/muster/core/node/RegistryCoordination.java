package dev.muster.core.node;

import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.StoreClock;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.store.cassandra.Coordination;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives Cassandra's writers a shared clock and a lock, both from the live store. It polls the registry itself, because
 * a command has no membership to do that for it.
 */
final class RegistryCoordination implements Coordination, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RegistryCoordination.class);
    private static final long READ_EVERY_SECONDS = 2;
    /**
     * The clock is known only to within one call's round trip, and a process's first call is slow. So it reads several
     * times.
     */
    private static final int FIRST_READS = 3;

    private final Registry registry;
    private final NodeId self = new NodeId("starting", new SecureRandom().nextLong());
    private final StoreClock clock = new StoreClock(Clock.system());
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("clock"));
    private volatile boolean isClockKnown;
    /** Until the first read, assume a node of unknown datacenter, which is the safe case. */
    private volatile Set<String> datacenters = Set.of("");

    /**
     * Blocks for the first read. If the registry is unreachable, an operator can still attach and look, but not write.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
    RegistryCoordination(Registry registry) {
        this.registry = registry;
        int reads = 0;
        while (reads < FIRST_READS && read()) {
            reads++;
        }
        timer.scheduleWithFixedDelay(this::read, READ_EVERY_SECONDS, READ_EVERY_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public Instant now() {
        if (!isClockKnown) {
            throw new Unavailable("Redis's clock, which dates each write, has not been read yet.");
        }
        return clock.now();
    }

    @Override
    public boolean allUse(String datacenter) {
        return Set.of(datacenter).containsAll(datacenters);
    }

    @Override
    public boolean holdSchemaLock(Duration time) {
        return Futures.join(registry.claim("schema", self, time));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** While the live store is unreachable, the clock runs on from the last read. */
    private boolean read() {
        long asked = clock.nanos();
        return registry.memberList()
                .thenAccept(memberList -> {
                    clock.observe(memberList.at(), asked, clock.nanos());
                    isClockKnown = true;
                    follow(memberList.datacentersInUse());
                })
                .handle((done, failure) -> failure == null)
                .join();
    }

    private void follow(Set<String> inUse) {
        List<String> named =
                inUse.stream().filter(name -> !name.isEmpty()).sorted().toList();
        if (named.size() > 1 && !inUse.equals(datacenters)) {
            LOG.warn(
                    "The nodes use the Cassandra datacenters {}. Conditional writes span them all, and a read in one can miss a write in another. Give every node the same cassandra.datacenter.",
                    named);
        }
        datacenters = inUse;
    }
}
