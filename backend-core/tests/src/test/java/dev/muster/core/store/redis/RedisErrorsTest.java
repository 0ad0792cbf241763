package dev.muster.core.store.redis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.Prerequisites;
import io.lettuce.core.ScriptOutputType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sorts the errors that a real Redis gives, since their wording differs between versions. */
class RedisErrorsTest {
    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            return nil + 1                                                 | 0 | true
            return redis.call('HGET', KEYS[1])                             | 0 | true
            redis.call('SET', KEYS[1], 1) return redis.call('HLEN', KEYS[1]) | 0 | true
            return redis.call('SET', KEYS[1], 1)                           | 1 | false
            """)
    void scriptsOwnFaultIsPermanentAndAFullServerIsNot(String script, int maxMemory, boolean permanent) {
        try (LocalRedis redis = LocalRedis.single("--maxmemory", "" + maxMemory)) {
            assertThatThrownBy(() -> redis.on(
                            redis.ports().get(0), server -> server.eval(script, ScriptOutputType.VALUE, "key")))
                    .extracting(failure -> RedisErrors.isPermanent(failure.getCause()))
                    .isEqualTo(permanent);
        }
    }
}
