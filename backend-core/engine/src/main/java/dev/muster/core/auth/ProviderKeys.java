package dev.muster.core.auth;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.nimbusds.jose.JWSHeader;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A login provider's public keys. They are fetched again on a timer, and whenever a token names an unknown key, which
 * is how a key rotation shows. While the provider is down, the last keys stay in use. It may be called from any thread,
 * and never blocks.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A fetch reports its own failure.
final class ProviderKeys implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProviderKeys.class);
    private static final Duration FETCH_AT_MOST_EVERY = ofSeconds(1);
    private static final Duration LONGEST_WAIT = ofSeconds(5);

    private final TokenSettings.Provider provider;
    private final Clock clock;
    private final ScheduledExecutorService fetching =
            new ScheduledThreadPoolExecutor(1, DaemonThreads.named("keys"), new ThreadPoolExecutor.DiscardPolicy());

    private volatile @Nullable KeySet latest;
    private @Nullable CompletableFuture<KeySet> begun;
    private long begunNanos;
    private @Nullable CompletableFuture<KeySet> planned;
    /** Only the fetching thread uses it. */
    private boolean failing;

    ProviderKeys(TokenSettings.Provider provider, Clock clock) {
        this.provider = provider;
        this.clock = clock;
    }

    /** The keys that were last fetched, if they include this token's. */
    Optional<KeySet> known(JWSHeader header) {
        return Optional.ofNullable(latest).filter(keys -> keys.hasKeyFor(header));
    }

    /**
     * Returns keys that include this token's. Failing that, it returns keys that were fetched after the token arrived,
     * since the token may be signed with a brand new key.
     */
    synchronized CompletableFuture<KeySet> fetchFor(JWSHeader header) {
        CompletableFuture<KeySet> keys = begun != null && (!begun.isDone() || nanosUntilAllowed() > 0)
                ? begun.thenCompose(found -> found.hasKeyFor(header) ? completedFuture(found) : fetchSoon())
                : fetchSoon();
        return keys.exceptionallyCompose(
                failure -> failedFuture(new Unavailable("The keys that check tokens could not be fetched.", failure)));
    }

    /** Schedules a fetch as soon as the rate limit allows. All who ask before it begins share it. */
    synchronized CompletableFuture<KeySet> fetchSoon() {
        if (planned == null) {
            CompletableFuture<KeySet> next =
                    new CompletableFuture<KeySet>().orTimeout(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            planned = next;
            fetching.schedule(() -> fetch(next), nanosUntilAllowed(), TimeUnit.NANOSECONDS);
        }
        return planned;
    }

    @Override
    public void close() {
        fetching.shutdownNow();
    }

    private long nanosUntilAllowed() {
        return begun == null ? 0 : begunNanos + FETCH_AT_MOST_EVERY.toNanos() - clock.nanos();
    }

    private synchronized void begin(CompletableFuture<KeySet> fetch) {
        if (begun == null) {
            long every = provider.refresh().toMillis();
            fetching.scheduleWithFixedDelay(this::fetchSoon, every, every, TimeUnit.MILLISECONDS);
        }
        begun = fetch;
        begunNanos = clock.nanos();
        planned = null;
    }

    private void fetch(CompletableFuture<KeySet> result) {
        begin(result);
        try {
            KeySet keys = KeyDiscovery.fetch(provider);
            latest = keys;
            if (failing) {
                LOG.info("The keys of {} can be fetched again.", provider.address());
            }
            failing = false;
            result.complete(keys);
        } catch (IOException | ParseException | RuntimeException e) {
            if (!failing && !fetching.isShutdown()) {
                LOG.warn(
                        "Cannot fetch the keys of {}, so tokens with a key that is not yet known are told to try later. {}: {}",
                        provider.address(),
                        e.getClass().getSimpleName(),
                        Futures.message(e));
            }
            failing = true;
            result.completeExceptionally(e);
        }
    }
}
