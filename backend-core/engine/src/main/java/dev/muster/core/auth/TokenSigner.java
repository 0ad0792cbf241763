package dev.muster.core.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;

/** Makes HS256 tokens. */
public record TokenSigner(Secret secret, TokenSettings settings, Clock clock) {
    public String forUser(UserId user, Duration life) {
        return forUser(user, life, List.of());
    }

    public String forUser(UserId user, Duration life, List<String> rooms) {
        return forUser(user, life, rooms, List.of());
    }

    public String forUser(UserId user, Duration life, List<String> rooms, List<UserId> follow) {
        return sign(claims(user.value(), life)
                .claim(Claims.ROOMS, rooms.isEmpty() ? null : rooms)
                .claim(
                        Claims.FOLLOW,
                        follow.isEmpty()
                                ? null
                                : follow.stream().map(UserId::value).toList()));
    }

    public String forTracker(UserId user, Duration life) {
        return sign(claims(user.value(), life).claim("scope", Claims.TRACK));
    }

    public String forRole(Role role, String name, Duration life) {
        return sign(claims(name, life).claim(RoleClaim.USUAL, role.word()));
    }

    @SuppressWarnings("JavaUtilDate") // The library's type.
    private JWTClaimsSet.Builder claims(String subject, Duration life) {
        Instant now = clock.now();
        // A token's times are whole seconds. Rounding the end up gives it at least the life that was asked for.
        Instant end = now.plus(life).plusMillis(999);
        return new JWTClaimsSet.Builder()
                .subject(subject)
                .issueTime(Date.from(now))
                .expirationTime(Date.from(end))
                .issuer(settings.issuer().isEmpty() ? null : settings.issuer())
                .audience(settings.audience().isEmpty() ? null : settings.audience());
    }

    private String sign(JWTClaimsSet.Builder claims) {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256)
                        .type(JOSEObjectType.JWT)
                        .build(),
                claims.build());
        try {
            token.sign(new MACSigner(secret.bytes()));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }
}
