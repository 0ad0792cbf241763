package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.nearby.heat.HeatStore;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeatStoreContractTest extends LiveContract {
    @Test
    void eachNodeReplacesOnlyItsOwnCountsInOneParent() {
        HeatStore heat = store.heat();
        heat.put("gcw2h", NODE, Map.of("00", 3L, "zz", 1L), HeatStore.LONGEST).join();
        heat.put("gcw2h", OTHER_NODE, Map.of("00", 2L), HeatStore.LONGEST).join();
        heat.put("gcw2j", NODE, Map.of("11", 9L), HeatStore.LONGEST).join();
        heat.put("gcw2h", NODE, Map.of("00", 4L), HeatStore.LONGEST).join();

        assertThat(heat.read("gcw2h").join()).isEqualTo(Map.of(NODE, Map.of("00", 4L), OTHER_NODE, Map.of("00", 2L)));

        heat.put("gcw2h", NODE, Map.of(), HeatStore.LONGEST).join();

        assertThat(heat.read("gcw2h").join()).containsOnlyKeys(OTHER_NODE);
        assertThat(heat.read("gcw2j").join()).containsOnlyKeys(NODE);
    }

    @Test
    void oneNodesCountsExpireWhileAnothersLast() {
        HeatStore heat = store.heat();
        heat.put("gcw2h", OTHER_NODE, Map.of("00", 2L), HeatStore.LONGEST).join();
        heat.put("gcw2h", NODE, Map.of("00", 3L), BRIEF).join();

        await().untilAsserted(() -> assertThat(heat.read("gcw2h").join()).containsOnlyKeys(OTHER_NODE));
    }
}
