package dev.muster.core.store.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.model.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisAddressTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis-1                                        | redis-1:6379          | 0 | false
            redis://app_redis_1:7000/3                     | app_redis_1:7000      | 3 | false
            REDISS://ops:p%40ss@[::1]:6380                 | [::1]:6380            | 0 | true
            redis://:a,b=c@a:1?db=2                        | a:1                   | 2 | false
            a:1, b:2,c                                     | a:1,b:2,c:6379        | 0 | false
            rediss://ops@a:1,rediss://ops@b:2              | a:1,b:2               | 0 | true
            redis-sentinel://a_1,b:2/4#main                | a_1:26379,b:2#main    | 4 | false
            rediss-sentinel://ops@a:1#main                 | a:1#main              | 0 | true
            """)
    void addressIsRead(String text, String servers, int database, boolean tls) {
        RedisAddress address = RedisAddress.parse(text);

        assertThat(address).hasToString(servers);
        assertThat(address.uris()).allMatch(uri -> uri.getDatabase() == database && uri.isSsl() == tls);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cache.example.org:6380,password=hunter2=,ssl=True,abortConnect=False | connection string
            cache.example.org:6380, Password = hunter2                           | connection string
            redis-cli -h cache -a hunter2                                        | is written
            host=cache;password=hunter2                                          | is written
            cache:hunter2                                                        | is written
            redis://cache:99999/hunter2                                          | is written
            http://:hunter2@cache                                                | is written
            redis://:hunter2@a:1,rediss://b:2                                    | is written
            redis-sentinel://:hunter2@a:1                                        | #NAME
            """)
    void otherTextIsRefusedAndNotRepeated(String text, String advice) {
        assertThatThrownBy(() -> RedisAddress.parse(text))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining("hunter2");
    }
}
