package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.ZoneName;
import dev.muster.core.testing.Shapes;
import dev.muster.core.zones.ZoneStore;
import org.junit.jupiter.api.Test;

class ZoneStoreContractTest extends DurableContract {
    @Test
    void zoneIsReplacedListedAndDeleted() {
        ZoneName name = new ZoneName("São Bento; '" + user);
        ZoneStore.Stored second = new ZoneStore.Stored(name, 2, Shapes.box(0, 0, 2, 2));
        store.zones().put(new ZoneStore.Stored(name, 1, Shapes.box(0, 0, 1, 1))).join();
        store.zones().put(second).join();

        assertThat(store.zones().get(name).join()).contains(second);
        assertThat(store.zones().versions().join()).contains(new ZoneStore.Version(name, 2));

        store.zones().delete(name).join();
        store.zones().delete(name).join();
        assertThat(store.zones().get(name).join()).isEmpty();
        assertThat(store.zones().versions().join())
                .noneMatch(version -> version.zone().equals(name));
    }
}
