package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.Policies;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PolicyStoreContractTest extends LiveContract {
    @Test
    void emptyStoreIsAtVersionZeroAndTakesNoOfferOfIt() {
        Policies zero = new Policies(0, Map.of("gcpv9", new Policies.CellState(Policies.POLAR, null, null)));

        assertThat(store.policies().offer(zero).join()).isEqualTo(Policies.NONE);
        assertThat(store.policies().read().join()).isEqualTo(Policies.NONE);
    }

    @Test
    void onlyTheFirstOfferOfAHigherVersionIsTaken() {
        Policies first = new Policies(
                9,
                Map.of("gcpv9", new Policies.CellState(new CellPolicy(CellMode.DIRECT, LONG), CellMode.CELL, HEARD)));
        Policies later = new Policies(10, Map.of());

        assertThat(store.policies().read().join()).isEqualTo(Policies.NONE);
        assertThat(store.policies().offer(first).join()).isEqualTo(first);
        assertThat(store.policies().offer(new Policies(9, Map.of())).join()).isEqualTo(first);
        assertThat(store.policies().offer(later).join()).isEqualTo(later);
        assertThat(store.policies().offer(first).join()).isEqualTo(later);
        assertThat(store.policies().read().join()).isEqualTo(later);
    }
}
