package dev.muster.core.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.TokenBucket;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.testing.LoopCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestRatesTest {
    private long nanos;

    private final Clock clock = new Clock() {
        @Override
        public Instant now() {
            return Instant.EPOCH.plusNanos(nanos);
        }

        @Override
        public long nanos() {
            return nanos;
        }
    };

    @ParameterizedTest
    @CsvSource({"20, 0", "20, 5", "20, 30", "20, 100", "1, 3"})
    void forgettingABucketNeverLetsAnExtraRequestThrough(int rate, int burst) {
        RequestRates rates = new RequestRates(new RequestLimits(1024, 1024, rate, burst), clock, new Telemetry());
        TokenBucket neverForgotten = new TokenBucket(rate, burst == 0 ? rate : burst, nanos);
        Random random = new Random(1);

        LoopCheck.runAsIfOnALoop(() -> {
            for (int request = 0; request < 20_000; request++) {
                assertThat(allows(rates)).as("request %d", request).isEqualTo(neverForgotten.take(nanos));
                boolean pauses = random.nextInt(300) == 0;
                nanos += Duration.ofMillis(pauses ? random.nextInt(8_000) : 7).toNanos();
            }
        });
    }

    private static boolean allows(RequestRates rates) {
        try {
            rates.take(new UserId("ada"));
            return true;
        } catch (Refusal limited) {
            return false;
        }
    }
}
