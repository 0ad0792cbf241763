package dev.muster.core.store.cassandra;

import dev.muster.core.model.Unavailable;
import java.time.Duration;
import java.time.Instant;

/** What the processes that share a keyspace must agree on. A fleet has it from Redis. */
public interface Coordination {
    /** For a process that has the keyspace to itself. */
    Coordination ALONE = new Coordination() {
        @Override
        public Instant now() {
            return Instant.now();
        }

        @Override
        public boolean allUse(String datacenter) {
            return true;
        }

        @Override
        public boolean holdSchemaLock(Duration time) {
            return true;
        }
    };

    /**
     * The write timestamp for each write that has no version of its own. The later timestamp wins, so every process
     * must use the same clock. It throws {@link Unavailable} until that clock is known.
     */
    Instant now();

    /**
     * Whether every living node says that it uses this datacenter. Only then may a conditional write use
     * {@code LOCAL_SERIAL}. A local quorum need not overlap another datacenter's, nor the global quorum that a node of
     * the first release uses.
     */
    boolean allUse(String datacenter);

    /**
     * Takes the lock, or sets the time that is left of it; zero releases it. False if another process holds it. It
     * blocks.
     */
    boolean holdSchemaLock(Duration time);
}
