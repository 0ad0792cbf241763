package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.DeviceId;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.LastSeenStore.LastSeen;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Last seen, sharing rules and the stamp: the durable writes of which one must win, in whatever order they arrive. */
class VersionedWritesContractTest extends DurableContract {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00.123Z");
    private static final long VERSION = Clock.micros(NOON) + 1;

    @Test
    void lastSeenIsWrittenOnlyOverALowerRevision() {
        LastSeen later = new LastSeen(new Activity(NOON, new DeviceId("a")), VERSION + 1);
        assertThat(store.lastSeen().load(user).join()).isEmpty();
        store.lastSeen()
                .save(user, new LastSeen(new Activity(NOON.minusSeconds(9), new DeviceId("y")), VERSION - 1))
                .join();
        store.lastSeen().save(user, later).join();
        store.lastSeen()
                .save(user, new LastSeen(new Activity(NOON.plusSeconds(9), new DeviceId("z")), VERSION))
                .join();
        assertThat(store.lastSeen().load(user).join()).contains(later);
    }

    @Test
    void rulesAreWrittenOnlyOverALowerVersion() {
        VersionedRules later = new VersionedRules(
                Sharing.of(true, Precision.EXACT, Map.of(user, Precision.NONE), NOON, true), VERSION + 1);
        assertThat(store.rules().load(user).join()).isEmpty();
        store.rules().save(user, later).join();
        store.rules()
                .save(user, new VersionedRules(new Sharing(false, Precision.COARSE, Map.of(), NOON, false), VERSION))
                .join();
        assertThat(store.rules().load(user).join()).contains(later);
    }

    @Test
    void firstStampStays() {
        Deployment first = new Deployment("1", "first", 1);
        assertThat(store.stamp().writeIfAbsent(first).join()).isEqualTo(first);
        assertThat(store.stamp().writeIfAbsent(new Deployment("2", "second", 1)).join())
                .isEqualTo(first);
        assertThat(store.stamp().read().join()).contains(first);
    }
}
