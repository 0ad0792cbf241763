package dev.muster.console.data;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FeedTest {
    private final ManualLoop loop = new ManualLoop();
    private final Feed<Integer> feed = new Feed<>(loop);
    private final FeedHistory<Integer> history = new FeedHistory<>(feed, loop::now, value -> value);
    private CompletableFuture<Integer> result = completedFuture(7);

    @BeforeEach
    void start() {
        feed.setQuery(() -> result);
        feed.setRunning(true);
    }

    @Test
    void failedReadKeepsTheValueAsStaleChartsAGapAndRecoversUnaided() {
        result = failedFuture(new Unavailable("Redis is down."));
        loop.advance(ofSeconds(3));
        assertThat(feed.value()).contains(7);
        assertThat(status()).isEqualTo("Stale: 3 s old. Redis is down.");
        result = completedFuture(8);
        loop.advance(ofSeconds(1));
        assertThat(status()).isEqualTo("Live at 00:00:04 UTC");
        assertThat(history.series(Optional::of))
                .extracting(FeedHistory.Point::value)
                .endsWith(7.0, Double.NaN, 8.0);
    }

    @Test
    void missingPermissionIsNamed() {
        result = failedFuture(new Refusal(Refusal.Code.FORBIDDEN, "NOPERM info"));
        loop.advance(ofSeconds(1));
        assertThat(status()).isEqualTo("Denied: NOPERM info");
    }

    @Test
    void lateResultOfAnEarlierQueryIsIgnored() {
        CompletableFuture<Integer> slow = new CompletableFuture<>();
        feed.setQuery(() -> slow);
        feed.setQuery(() -> completedFuture(2));
        slow.complete(1);
        assertThat(feed.value()).contains(2);
    }

    @Test
    void pollNowCompletesOnlyOnceTheResultShows() {
        result = new CompletableFuture<>();
        CompletableFuture<Optional<Integer>> seen = feed.pollNow().thenApply(shown -> feed.value());
        assertThat(seen).isNotDone();
        result.complete(9);
        assertThat(seen).isCompletedWithValue(Optional.of(9));
    }

    @Test
    void valueFromBeforeAPauseIsStaleUntilItHasBeenReadAgain() {
        feed.setRunning(false);
        loop.advance(ofMinutes(3));
        result = new CompletableFuture<>();
        feed.setRunning(true);
        assertThat(status()).startsWith("Stale: 3 min old.");

        result.complete(8);
        assertThat(status()).isEqualTo("Live at 00:03:00 UTC");
    }

    @Test
    void failureFromBeforeAPauseIsNotRepeatedAsIfItWereNew() {
        result = failedFuture(new Refusal(Refusal.Code.UNAUTHORIZED, "The token has expired."));
        loop.advance(ofSeconds(1));
        feed.setRunning(false);
        result = new CompletableFuture<>();
        feed.setRunning(true);

        assertThat(status()).isEqualTo("Reading…");
    }

    @Test
    void pollThatHangsTurnsStaleGrowsOlderAndIsStillAccepted() {
        result = new CompletableFuture<>();
        loop.advance(ofSeconds(1));
        loop.advance(ofSeconds(3));
        assertThat(status()).isEqualTo("Stale: 4 s old. No answer yet.");
        loop.advance(ofSeconds(1));
        assertThat(status()).isEqualTo("Stale: 5 s old. No answer yet.");

        result.complete(8);
        assertThat(status()).isEqualTo("Live at 00:00:05 UTC");
    }

    @Test
    void answerThatWasLongOnItsWayIsAsOldAsItsQuestion() {
        result = new CompletableFuture<>();
        loop.advance(ofSeconds(1));
        loop.advance(ofSeconds(18));
        result.complete(8);

        assertThat(feed.value()).contains(8);
        assertThat(status()).startsWith("Stale: 18 s old.");
    }

    @Test
    void historyIsThinnedAfterTwoMinutesKeepsItsGapsAndEndsAfterHalfAnHour() {
        for (int second = 1; second <= 3_600; second++) {
            result = second == 3_003 ? failedFuture(new Unavailable("Redis is down.")) : completedFuture(second);
            loop.advance(ofSeconds(1));
        }

        assertThat(history.series(Optional::of)).hasSize(121);
        assertThat(history.wholeSeries(Optional::of))
                .hasSizeBetween(285, 295)
                .extracting(FeedHistory.Point::value)
                .startsWith(1_800.0)
                .containsSequence(Double.NaN, 3_004.0);
    }

    private String status() {
        return Status.of(feed.state().get(), whole -> Optional.empty()).text();
    }
}
