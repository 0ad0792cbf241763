package dev.muster.core.auth;

import static dev.muster.core.auth.Claims.refused;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.jwk.source.ImmutableSecret;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import java.text.ParseException;
import java.util.Date;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Verifies tokens, and is safe to use from any thread. A token signed with the secret is checked at once. Checking a
 * public-key signature is too slow for a loop, so it runs on a thread pool. Tokens that wait for keys to be fetched
 * have a separate limit, so that a slow provider cannot block those whose key is known.
 */
public final class TokenVerifier implements Authenticator, AutoCloseable {
    private static final Set<JWSAlgorithm> PUBLIC_KEY_ALGORITHMS = Set.of(JWSAlgorithm.RS256, JWSAlgorithm.ES256);
    private static final Pattern TYPES = Pattern.compile("(application/)?(at\\+)?jwt", Pattern.CASE_INSENSITIVE);

    /** Room for 20,000 tokens of a usual size. */
    private static final int MAX_WAITING_CHARS = 40_000_000;
    /** What a waiting token costs beyond its text, so that many small ones are bounded too. */
    private static final int TOKEN_OVERHEAD = 1_000;

    private record Provider(ProviderKeys keys, RoleClaim roles) {}

    private final TokenSettings settings;
    private final Clock clock;
    private final @Nullable JWKSource<SecurityContext> secret;
    private final RoleClaim secretsRoles = new RoleClaim(RoleClaim.USUAL);
    private final @Nullable Provider provider;
    private final ThreadPoolExecutor checking;
    private final Semaphore roomToCheck = new Semaphore(MAX_WAITING_CHARS);
    private final Semaphore roomToFetch = new Semaphore(MAX_WAITING_CHARS);

    public TokenVerifier(@Nullable Secret secret, TokenSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        this.secret = secret == null ? null : new ImmutableSecret<>(secret.bytes());
        provider = settings.provider() == null
                ? null
                : new Provider(new ProviderKeys(settings.provider(), clock), RoleClaim.of(settings.provider()));
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        checking = new ThreadPoolExecutor(
                threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), DaemonThreads.named("tokens"));
        checking.allowCoreThreadTimeOut(true);
    }

    /** Begins discovery, so that a wrong issuer shows in the log before the first user comes. It does not wait. */
    @SuppressWarnings("FutureReturnValueIgnored") // A fetch reports its own failure.
    public void discover() {
        if (provider != null && settings.usesDiscovery()) {
            provider.keys().fetchSoon();
        }
    }

    @Override
    public CompletableFuture<Identity> check(String token) {
        return Futures.attempt(() -> {
            SignedJWT jwt = parse(token);
            JWSAlgorithm algorithm = jwt.getHeader().getAlgorithm();
            if (secret != null && algorithm.equals(JWSAlgorithm.HS256)) {
                return completedFuture(bySecret(verified(jwt, secret)));
            } else if (provider != null && PUBLIC_KEY_ALGORITHMS.contains(algorithm)) {
                return byProvider(jwt, provider, token.length() + TOKEN_OVERHEAD);
            }
            throw refused("is signed with an algorithm that this deployment does not accept");
        });
    }

    @Override
    public void close() {
        if (provider != null) {
            provider.keys().close();
        }
    }

    private static SignedJWT parse(String token) {
        SignedJWT jwt;
        try {
            jwt = SignedJWT.parse(token);
        } catch (ParseException | RuntimeException e) {
            throw refused("is not a signed JWT");
        }
        JOSEObjectType type = jwt.getHeader().getType();
        if (type != null && !TYPES.matcher(type.getType()).matches()) {
            throw refused("has a typ that is neither JWT nor at+jwt");
        }
        return jwt;
    }

    /**
     * With {@code tokens.oidc}, the audience setting is meant for the provider's tokens. A token signed with the secret
     * must then match it only if it has an {@code aud}.
     */
    private Identity bySecret(Claims claims) {
        boolean exempt = settings.usesDiscovery() && !claims.hasAudience();
        if (!claims.isFrom(settings.issuer()) || !(exempt || claims.isFor(settings.audience()))) {
            throw lacksSettings();
        }
        return claims.identity(secretsRoles, clock.now());
    }

    /** The settings' names come first in the message, because a WebSocket close reason is cut off after 123 bytes. */
    private Refusal lacksSettings() {
        return refused("must have the node's tokens.issuer in iss, and tokens.audience in aud. Give muster token"
                + (settings.issuer().isEmpty() ? "" : " --set tokens.issuer=" + settings.issuer())
                + (settings.audience().isEmpty() ? "" : " --set tokens.audience=" + settings.audience())
                + " or the node's --config");
    }

    private CompletableFuture<Identity> byProvider(SignedJWT jwt, Provider from, int cost) {
        Optional<KeySet> known = from.keys().known(jwt.getHeader());
        CompletableFuture<KeySet> keys = known.isPresent()
                ? completedFuture(known.get())
                : within(roomToFetch, cost, () -> from.keys().fetchFor(jwt.getHeader()));
        return keys.thenCompose(found -> within(
                roomToCheck,
                cost,
                () -> CompletableFuture.supplyAsync(() -> byPublicKey(jwt, found, from.roles()), checking)));
    }

    private Identity byPublicKey(SignedJWT jwt, KeySet keys, RoleClaim roles) {
        Claims claims = verified(jwt, new ImmutableJWKSet<>(keys.keys()));
        boolean discovered = settings.usesDiscovery();
        if (!claims.isFrom(discovered ? keys.issuer() : settings.issuer())) {
            throw refused("has an iss that is not this deployment's issuer ("
                    + (discovered ? "tokens.oidc" : "tokens.issuer") + ")");
        } else if (!claims.isFor(settings.audience())
                && !(discovered && claims.isCognitoAccessFor(settings.audience()))) {
            throw refused("has no aud that is this deployment's audience (tokens.audience)");
        }
        return claims.identity(roles, clock.now());
    }

    @SuppressWarnings("JavaUtilDate") // The library's type.
    private Claims verified(SignedJWT jwt, JWKSource<SecurityContext> keys) {
        DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
        processor.setJWSKeySelector(
                new JWSVerificationKeySelector<>(jwt.getHeader().getAlgorithm(), keys));
        processor.setJWSTypeVerifier((checkedWhenParsed, context) -> {});
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(null, null) {
            @Override
            protected Date currentTime() {
                return Date.from(clock.now());
            }
        });
        try {
            return new Claims(processor.process(jwt, null));
        } catch (ExpiredJWTException e) {
            throw refused("has expired");
        } catch (BadJWTException e) {
            throw refused("is not valid: " + e.getMessage());
        } catch (BadJOSEException | JOSEException e) {
            throw refused("is not signed with a key of this deployment");
        }
    }

    private static <T> CompletableFuture<T> within(Semaphore room, int cost, Supplier<CompletableFuture<T>> work) {
        if (!room.tryAcquire(cost)) {
            throw new Unavailable("Too many tokens are waiting to be checked.");
        }
        return Futures.attempt(work).whenComplete((done, failure) -> room.release(cost));
    }
}
