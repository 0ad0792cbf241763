package dev.muster.core.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountSampleTest {
    @Test
    void smallFleetIsCountedExactlyWithOnlineWinningOverAway() {
        assertThat(AccountSample.sum(List.of(node(0, 100, State.ONLINE), node(50, 170, State.AWAY))))
                .isEqualTo(new AccountSample.Sum(100, 70, 0));
    }

    @Test
    void largeFleetIsEstimatedCloselyAndSaysSo() {
        AccountSample.Sum sum =
                AccountSample.sum(List.of(node(0, 60_000, State.ONLINE), node(40_000, 100_000, State.ONLINE)));
        assertThat(sum.estimated()).isTrue();
        assertThat(sum.online()).isBetween(98_000L, 102_000L);
    }

    /** Each user is on one node, and every fourth on the next as well. */
    @ParameterizedTest
    @ValueSource(ints = {100, 400})
    void estimateOfAThousandNodesIsWithinItsMargin(int usersEach) {
        AccountSample.Sum sum = AccountSample.sum(IntStream.range(0, 1_000)
                .mapToObj(node -> node(node * usersEach, (node + 1) * usersEach + usersEach / 4, State.ONLINE))
                .toList());

        long users = 1_000L * usersEach + usersEach / 4;
        assertThat(sum.margin()).isBetween(1L, users / 100);
        assertThat(Math.abs(sum.online() - users)).isLessThanOrEqualTo(sum.margin());
    }

    private static AccountSample node(int from, int to, State state) {
        return AccountSample.of(
                IntStream.range(from, to).boxed().collect(Collectors.toMap(i -> new UserId("user-" + i), i -> state)));
    }
}
