package dev.muster.core.people;

import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * Which tokens are accepted.
 *
 * @param jwks where the public keys of RS256 and ES256 tokens are; null to accept only HS256
 * @param issuer what {@code iss} must be; empty for anything
 * @param audience what {@code aud} must include; empty for anything
 */
public record TokenSettings(@Nullable URL jwks, String issuer, String audience) {}
