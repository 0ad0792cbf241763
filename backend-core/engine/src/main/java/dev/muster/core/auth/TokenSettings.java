package dev.muster.core.auth;

import dev.muster.core.model.Refusal;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which tokens are accepted.
 *
 * @param provider who signs RS256 and ES256 tokens; null to accept only HS256
 * @param issuer what {@code iss} must be; empty for anything, or for what the provider's discovery document says
 * @param audience what {@code aud} must include; empty for anything
 */
public record TokenSettings(@Nullable Provider provider, String issuer, String audience) {
    /** The hosts and paths of key sets that sign the tokens of all of a provider's customers. */
    private static final Pattern SHARED_KEYS = Pattern.compile(
            String.join(
                    "|",
                    "(.+\\.)?googleapis\\.com\\.?/(oauth2/.*|.*/securetoken@.*)",
                    "(login\\.(microsoftonline\\.(com|us)|microsoft\\.com|windows\\.net)|sts\\.windows\\.net)\\.?/.*",
                    "appleid\\.apple\\.com\\.?/.*"),
            Pattern.CASE_INSENSITIVE);

    /**
     * A login provider.
     *
     * @param address of the issuer if its keys are found by OpenID Connect discovery, and otherwise of its key set
     * @param roleClaim as {@link RoleClaim} reads it; empty if it was not set
     * @param refresh how often its keys are fetched
     */
    public record Provider(URI address, boolean discovered, String roleClaim, Duration refresh) {}

    public boolean usesDiscovery() {
        return provider != null && provider.discovered();
    }

    /**
     * Returns the warnings for a node to log. Refuses settings that would accept the tokens of another tenant of the
     * same provider.
     */
    public List<String> checkForServing() {
        if (provider == null || provider.discovered()) {
            return List.of();
        }
        URI keys = provider.address();
        boolean shared = SHARED_KEYS.matcher(keys.getHost() + keys.getPath()).matches();
        String sharing = "tokens.jwks is a key set that many tenants share, so another tenant's tokens ";
        if (shared && issuer.isEmpty() && audience.isEmpty()) {
            throw Refusal.badInput(sharing
                    + "would be accepted. Set tokens.issuer and tokens.audience, or use tokens.oidc in its place.");
        }
        List<String> warnings = new ArrayList<>();
        if (shared && (issuer.isEmpty() || audience.isEmpty())) {
            warnings.add(
                    sharing + "may be accepted. Set " + (issuer.isEmpty() ? "tokens.issuer." : "tokens.audience."));
        } else if (issuer.isEmpty()) {
            warnings.add("tokens.issuer is not set, so any token that a key in tokens.jwks signed is accepted.");
        }
        if (provider.roleClaim().isEmpty()) {
            warnings.add("tokens.role-claim is not set, so a provider's token with role: operator can erase any user."
                    + " Set it to none, or to the claim that holds Muster's roles.");
        }
        return warnings;
    }
}
