package dev.muster.core.auth;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jwt.JWTClaimsSet;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The claims of a token whose signature has been verified. */
public record Claims(JWTClaimsSet all) {
    static final String TRACK = "track";
    static final String ROOMS = "rooms";
    static final String FOLLOW = "follow";

    private static final Pattern BETWEEN_SCOPES = Pattern.compile("[\\s,]+");

    public static Refusal refused(String why) {
        return new Refusal(Refusal.Code.UNAUTHORIZED, "The token " + why + (why.endsWith(".") ? "" : "."));
    }

    /** An empty {@code issuer} accepts any. */
    boolean isFrom(String issuer) {
        return issuer.isEmpty() || issuer.equals(all.getIssuer());
    }

    /** An empty {@code audience} accepts any. */
    boolean isFor(String audience) {
        return audience.isEmpty() || all.getAudience().contains(audience);
    }

    boolean hasAudience() {
        return !all.getAudience().isEmpty();
    }

    /** Cognito's access tokens have no {@code aud}. They name the app in {@code client_id} instead. */
    boolean isCognitoAccessFor(String client) {
        return !hasAudience() && "access".equals(all.getClaim("token_use")) && client.equals(all.getClaim("client_id"));
    }

    @SuppressWarnings("JavaUtilDate") // The library's type.
    Identity identity(RoleClaim roles, Instant now) {
        Date expires = all.getExpirationTime();
        if (expires == null) {
            throw refused("has no exp");
        } else if (!now.isBefore(expires.toInstant())) {
            throw refused("has expired");
        }
        Instant issued = requireNonNullElse(all.getIssueTime(), new Date(0)).toInstant();
        if (isForTracking()) {
            return new Identity.Tracker(user("is for tracking"), issued);
        }
        Optional<Role> role = roles.in(all.getClaims());
        return role.isPresent()
                ? new Identity.Staff(role.get(), subject())
                : new Identity.User(
                        user("has none of Muster's roles"), issued, expires.toInstant(), list(ROOMS), list(FOLLOW));
    }

    /** Some providers give a list of one as plain text. Anything else allows nothing, since the claim may be another program's. */
    private List<String> list(String claim) {
        return List.copyOf(texts(claim).toList());
    }

    private Stream<String> texts(String claim) {
        Object value = all.getClaim(claim);
        return (value instanceof List<?> list ? list.stream() : Stream.ofNullable(value))
                .filter(String.class::isInstance)
                .map(String.class::cast);
    }

    private boolean isForTracking() {
        return Stream.of("scope", "scp")
                .flatMap(this::texts)
                .flatMap(BETWEEN_SCOPES::splitAsStream)
                .anyMatch(TRACK::equals);
    }

    private UserId user(String whyItNeedsOne) {
        try {
            return new UserId(subject());
        } catch (Refusal e) {
            throw refused(whyItNeedsOne + ", and has no user id in sub");
        }
    }

    private String subject() {
        return requireNonNullElse(all.getSubject(), "");
    }
}
