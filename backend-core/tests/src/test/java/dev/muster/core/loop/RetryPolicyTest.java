package dev.muster.core.loop;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
    @Test
    void waitDoublesUpToTheLongest() {
        RetryPolicy policy = RetryPolicy.doubling(ofSeconds(1), ofMinutes(1));

        assertThat(IntStream.of(1, 2, 3, 6, 7, 8, Integer.MAX_VALUE)
                        .mapToLong(failures -> policy.waitAfter(failures).toSeconds()))
                .containsExactly(1L, 2L, 4L, 32L, 60L, 60L, 60L);
    }

    @Test
    void firstTryCountsAmongTheTries() {
        RetryPolicy policy = RetryPolicy.every(ofSeconds(1)).atMost(3);

        assertThat(IntStream.rangeClosed(1, 4).mapToObj(policy::allowsRetry)).containsExactly(true, true, false, false);
    }
}
