package dev.muster.core.people;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.ImmutableSecret;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import com.nimbusds.jwt.proc.JWTProcessor;
import dev.muster.core.model.Clock;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Threads;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.model.Worded;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Checks tokens. Safe to use from any thread. */
public final class Tokens implements Authenticator {
    static final String TRACK = "track";

    private static final Set<JWSAlgorithm> PUBLIC_KEY_ALGORITHMS = Set.of(JWSAlgorithm.RS256, JWSAlgorithm.ES256);

    private static final int MAX_WAITING = 20_000;

    private final Clock clock;
    private final @Nullable JWTProcessor<SecurityContext> bySecret;
    private final @Nullable JWTProcessor<SecurityContext> byPublicKey;
    /** Fetching a key set blocks, so tokens that need one are checked off the caller's thread. */
    private final Executor fetching;

    public Tokens(@Nullable Secret secret, TokenSettings settings, Clock clock) {
        this.clock = clock;
        bySecret = secret == null
                ? null
                : processor(Set.of(JWSAlgorithm.HS256), new ImmutableSecret<>(secret.bytes()), settings, clock);
        byPublicKey = settings.jwks() == null
                ? null
                : processor(PUBLIC_KEY_ALGORITHMS, new PublishedKeys(settings.jwks()), settings, clock);
        fetching = new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(MAX_WAITING),
                Threads.named("jwks"),
                (task, pool) -> {
                    throw new Unavailable("Too many tokens are waiting to be checked.");
                });
    }

    @Override
    public CompletableFuture<Identity> check(String token) {
        return Futures.attempt(() -> {
            SignedJWT jwt = parse(token);
            JWSAlgorithm algorithm = jwt.getHeader().getAlgorithm();
            if (bySecret != null && algorithm.equals(JWSAlgorithm.HS256)) {
                return completedFuture(identify(jwt, bySecret));
            } else if (byPublicKey != null && PUBLIC_KEY_ALGORITHMS.contains(algorithm)) {
                return CompletableFuture.supplyAsync(() -> identify(jwt, byPublicKey), fetching);
            }
            throw refused("is signed with an algorithm that this deployment does not accept");
        });
    }

    /** What a token says of its own end, unchecked; the start of 1970 if it cannot be read. */
    @SuppressWarnings("JavaUtilDate") // The library's type.
    public static Instant expiryOf(String token) {
        try {
            return requireNonNullElse(SignedJWT.parse(token).getJWTClaimsSet().getExpirationTime(), new Date(0))
                    .toInstant();
        } catch (ParseException e) {
            return Instant.EPOCH;
        }
    }

    private static SignedJWT parse(String token) {
        try {
            return SignedJWT.parse(token);
        } catch (ParseException | RuntimeException e) {
            throw refused("is not a signed JWT");
        }
    }

    private Identity identify(SignedJWT jwt, JWTProcessor<SecurityContext> processor) {
        try {
            return identify(processor.process(jwt, null));
        } catch (ExpiredJWTException e) {
            throw refused("has expired");
        } catch (BadJWTException e) {
            throw refused("is not valid: " + e.getMessage());
        } catch (KeySourceException e) {
            throw new Unavailable("The keys that check tokens could not be fetched.", e);
        } catch (BadJOSEException | JOSEException e) {
            throw refused("is not signed with a key of this deployment");
        } catch (ParseException e) {
            throw refused("has a role that is not text");
        }
    }

    @SuppressWarnings("JavaUtilDate") // The library's type.
    private Identity identify(JWTClaimsSet claims) throws ParseException {
        Date expires = claims.getExpirationTime();
        if (expires == null) {
            throw refused("has no exp");
        } else if (!clock.now().isBefore(expires.toInstant())) {
            throw refused("has expired");
        }
        String role = claims.getStringClaim("role");
        String subject = requireNonNullElse(claims.getSubject(), "");
        if (role != null) {
            return new Identity.Staff(
                    Worded.parse(Role.class, role).orElseThrow(() -> refused("has an unknown role")), subject);
        }
        UserId user;
        try {
            user = new UserId(subject);
        } catch (Refusal e) {
            throw refused("has no role, and no user id in sub");
        }
        Instant issued = claims.getIssueTime() == null
                ? Instant.EPOCH
                : claims.getIssueTime().toInstant();
        return TRACK.equals(claims.getClaim("scope"))
                ? new Identity.Tracker(user, issued)
                : new Identity.User(user, issued, expires.toInstant());
    }

    @SuppressWarnings("JavaUtilDate") // The library's type.
    private static JWTProcessor<SecurityContext> processor(
            Set<JWSAlgorithm> algorithms, JWKSource<SecurityContext> keys, TokenSettings settings, Clock clock) {
        DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(algorithms, keys));
        processor.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
        JWTClaimsSet exact = new JWTClaimsSet.Builder().build();
        if (!settings.issuer().isEmpty()) {
            exact = new JWTClaimsSet.Builder().issuer(settings.issuer()).build();
        }
        processor.setJWTClaimsSetVerifier(
                new DefaultJWTClaimsVerifier<>(
                        settings.audience().isEmpty() ? null : settings.audience(), exact, Set.of()) {
                    @Override
                    protected Date currentTime() {
                        return Date.from(clock.now());
                    }
                });
        return processor;
    }

    private static Refusal refused(String why) {
        return new Refusal(Refusal.Code.UNAUTHORIZED, "The token " + why + (why.endsWith(".") ? "" : "."));
    }
}
