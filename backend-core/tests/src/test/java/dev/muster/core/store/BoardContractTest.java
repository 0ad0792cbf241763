package dev.muster.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.fleet.Board;
import org.junit.jupiter.api.Test;

class BoardContractTest extends LiveContract {
    @Test
    void textStaysInItsSlotUntilItIsReplacedRemovedOrOld() {
        Board board = store.board();
        board.put(7, "report:one", "first", LONG).join();
        board.put(7, "report:one", "é", LONG).join();
        board.put(16_383, "report:one", "elsewhere", BRIEF).join();
        assertThat(board.get(7, "report:one").join()).contains("é");

        await().until(() -> board.get(16_383, "report:one").join().isEmpty());
        board.remove(7, "report:one").join();
        assertThat(board.get(7, "report:one").join()).isEmpty();
    }
}
