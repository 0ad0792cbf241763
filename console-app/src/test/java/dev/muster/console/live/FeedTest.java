package dev.muster.console.live;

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
    private final HandLoop loop = new HandLoop();
    private final Feed<Integer> feed = new Feed<>(loop);
    private final Trail<Integer> trail = new Trail<>(feed, loop, value -> value);
    private CompletableFuture<Integer> answer = completedFuture(7);

    @BeforeEach
    void start() {
        feed.follow(() -> answer);
        feed.setRunning(true);
    }

    @Test
    void failedReadKeepsTheValueAsStaleChartsAGapAndRecoversUnaided() {
        answer = failedFuture(new Unavailable("Redis is down."));
        loop.pass(ofSeconds(3));
        assertThat(feed.value()).contains(7);
        assertThat(status()).isEqualTo("Stale: 3 s old. Redis is down.");
        answer = completedFuture(8);
        loop.pass(ofSeconds(1));
        assertThat(status()).isEqualTo("Live at 00:00:04 UTC");
        assertThat(trail.of(Optional::of)).extracting(Trail.Point::value).endsWith(7.0, Double.NaN, 8.0);
    }

    @Test
    void missingPermissionIsNamed() {
        answer = failedFuture(new Refusal(Refusal.Code.FORBIDDEN, "NOPERM info"));
        loop.pass(ofSeconds(1));
        assertThat(status()).isEqualTo("Denied: NOPERM info");
    }

    @Test
    void lateAnswerToAnEarlierQuestionIsPassedOver() {
        CompletableFuture<Integer> slow = new CompletableFuture<>();
        feed.follow(() -> slow);
        feed.follow(() -> completedFuture(2));
        slow.complete(1);
        assertThat(feed.value()).contains(2);
    }

    @Test
    void askingOutOfTurnCompletesOnlyOnceTheAnswerShows() {
        answer = new CompletableFuture<>();
        CompletableFuture<Optional<Integer>> seen = feed.askNow().thenApply(shown -> feed.value());
        assertThat(seen).isNotDone();
        answer.complete(9);
        assertThat(seen).isCompletedWithValue(Optional.of(9));
    }

    private String status() {
        return Status.of(feed.reading().get(), whole -> Optional.empty()).text();
    }
}
