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

    /** Stamps each write that has no version of its own. The later stamp wins, so all must read it from one clock. It throws {@link Unavailable} until that is known. */
    Instant now();

    /**
     * Whether every living node says that it uses this datacenter. Only then may a conditional write keep to it: its quorum
     * need not overlap that of another datacenter, or the quorum of them all that a node of the first release asks for.
     */
    boolean allUse(String datacenter);

    /** Takes the lock, or sets the time that is left of it; zero lets it go. False if another process has it. Blocks. */
    boolean holdSchemaLock(Duration time);
}
