package dev.muster.core.auth;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds a provider's keys: at the address of its key set, or through its OpenID Connect discovery document. */
public final class KeyDiscovery {
    private static final String DOCUMENT = "/.well-known/openid-configuration";
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]", Pattern.CASE_INSENSITIVE);
    private static final int TIMEOUT_MILLIS = 3_000;
    private static final int MAX_BYTES = 1024 * 1024;

    private KeyDiscovery() {}

    /** Whether the address is safe from tampering on the network: https, or http on loopback. */
    public static boolean isSecure(URI address) {
        return address.getHost() != null
                && ("https".equalsIgnoreCase(address.getScheme())
                        || ("http".equalsIgnoreCase(address.getScheme())
                                && LOOPBACK.matcher(address.getHost()).matches()));
    }

    /** Strips what people often paste after an issuer's URL: slashes, or the discovery document's path. */
    public static String bare(String issuer) {
        return issuer.replaceFirst("(" + Pattern.quote(DOCUMENT) + ")?/*$", "");
    }

    /** Fetches the keys now. It blocks. */
    static KeySet fetch(TokenSettings.Provider provider) throws IOException, ParseException {
        if (!provider.discovered()) {
            return new KeySet(JWKSet.parse(text(provider.address())), "");
        }
        Map<String, Object> document = JSONObjectUtils.parse(text(URI.create(provider.address() + DOCUMENT)));
        String issuer = JSONObjectUtils.getString(document, "issuer");
        URI keys = JSONObjectUtils.getURI(document, "jwks_uri");
        if (issuer == null || !bare(issuer).equals(provider.address().toString())) {
            throw new IOException("Its discovery document is for the issuer " + issuer + ", and not for tokens.oidc.");
        } else if (keys == null || !isSecure(keys)) {
            throw new IOException("Its discovery document has no jwks_uri that is https, or http on loopback.");
        }
        return new KeySet(JWKSet.parse(text(keys)), issuer);
    }

    private static String text(URI address) throws IOException {
        return new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES)
                .retrieveResource(address.toURL())
                .getContent();
    }
}
