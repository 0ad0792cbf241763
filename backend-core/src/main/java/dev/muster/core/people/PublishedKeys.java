package dev.muster.core.people;

import static java.time.Duration.ofSeconds;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import java.net.URL;
import java.time.Duration;
import java.util.List;

/**
 * An issuer's key set. It is fetched again every five minutes, and for a key id that it lacks, which is how a rotation
 * arrives. While the issuer is down the last set serves. Asking may block, and is for one thread.
 */
final class PublishedKeys implements JWKSource<SecurityContext> {
    private static final Duration REFETCH_AT_MOST_EVERY = ofSeconds(2);
    private static final int TIMEOUT_MILLIS = 3_000;
    private static final int MAX_BYTES = 1024 * 1024;

    private final JWKSource<SecurityContext> source;
    private boolean lastFetchFailed;

    PublishedKeys(URL address) {
        source = JWKSourceBuilder.create(
                        address, new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES))
                .refreshAheadCache(false)
                .rateLimited(REFETCH_AT_MOST_EVERY.toMillis())
                .outageTolerant(true)
                .build();
    }

    /** When it is too soon to fetch again, the answer is that of the last fetch: no such key, or a failure. */
    @Override
    public List<JWK> get(JWKSelector selector, SecurityContext context) throws KeySourceException {
        try {
            List<JWK> keys = source.get(selector, context);
            lastFetchFailed = false;
            return keys;
        } catch (KeySourceException e) {
            lastFetchFailed |= !(e instanceof RateLimitReachedException);
            if (lastFetchFailed) {
                throw e;
            }
            return List.of();
        }
    }
}
