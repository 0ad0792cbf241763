package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BlockStoreContractTest extends DurableContract {
    private final UserId other = newUser();

    @Test
    void eachDirectionIsMadeAndLiftedByItself() {
        BlockStore blocks = store.blocks();
        blocks.block(user, other).join();
        blocks.block(user, other).join();
        assertThat(blocks.blocksOf(other).join()).isEqualTo(new BlockStore.Lists(Set.of(), Set.of(user)));
        assertThat(List.of(
                        blocks.hasBlocked(user, other).join(),
                        blocks.hasBlocked(other, user).join()))
                .containsExactly(true, false);

        blocks.block(other, user).join();
        blocks.unblock(user, other).join();
        assertThat(blocks.blocksOf(other).join()).isEqualTo(new BlockStore.Lists(Set.of(user), Set.of()));
        assertThat(blocks.hasBlocked(user, other).join()).isFalse();
    }

    @Test
    void erasureTakesAUserOutOfOthersRowsLiftedOnesTooAndUnblockingAStrangerStoresNothing() {
        BlockStore blocks = store.blocks();
        UserId blocker = newUser();
        UserId pardoned = newUser();
        blocks.block(user, other).join();
        blocks.block(blocker, user).join();
        blocks.block(user, pardoned).join();
        blocks.unblock(user, pardoned).join();
        blocks.unblock(other, blocker).join();

        blocks.userData().erase().apply(user).join();

        assertThat(List.of(user, other, blocker, pardoned))
                .map(each -> blocks.userData().count().apply(each).join())
                .containsOnly(0L);
    }
}
