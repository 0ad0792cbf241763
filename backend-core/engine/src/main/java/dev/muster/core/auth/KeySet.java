package dev.muster.core.auth;

import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;

/**
 * A provider's public keys, as one fetch found them.
 *
 * @param issuer as the discovery document spells it; empty if there is no such document
 */
record KeySet(JWKSet keys, String issuer) {
    boolean hasKeyFor(JWSHeader header) {
        return !new JWKSelector(JWKMatcher.forJWSHeader(header)).select(keys).isEmpty();
    }
}
