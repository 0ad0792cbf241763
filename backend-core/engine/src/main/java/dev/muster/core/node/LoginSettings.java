package dev.muster.core.node;

import dev.muster.core.auth.KeyDiscovery;
import dev.muster.core.auth.TokenSettings;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;

/** Reads and checks the settings of the section {@code tokens}. */
final class LoginSettings {
    private LoginSettings() {}

    static TokenSettings read(SettingValues values) {
        String issuer = values.text("tokens.issuer");
        String audience = values.text("tokens.audience");
        String roleClaim = values.text("tokens.role-claim");
        Duration refresh = values.time("tokens.refresh");
        boolean hasKeySet = !values.text("tokens.jwks").isEmpty();
        values.check(
                "tokens.role-claim",
                roleClaim,
                roleClaim.matches("([^\\[\\]]+(\\[])?)?"),
                "none, or one claim's name such as muster_role or realm_access.roles[]");
        if (values.text("tokens.oidc").isEmpty()) {
            return new TokenSettings(
                    hasKeySet ? new TokenSettings.Provider(keySet(values), false, roleClaim, refresh) : null,
                    issuer,
                    audience);
        }
        URI oidc = oidc(values);
        values.check("tokens.jwks", "", !hasKeySet, "left out beside tokens.oidc, which finds the keys by itself");
        values.check(
                "tokens.issuer",
                issuer,
                issuer.isEmpty() || KeyDiscovery.bare(issuer).equals(oidc.toString()),
                "left out beside tokens.oidc, which is the issuer");
        values.check(
                "tokens.audience",
                audience,
                !audience.isEmpty(),
                "set beside tokens.oidc, to the aud of the tokens that are meant for Muster");
        return new TokenSettings(new TokenSettings.Provider(oidc, true, roleClaim, refresh), "", audience);
    }

    private static URI oidc(SettingValues values) {
        String wanted = "an issuer's URL with no query: https, or http on loopback";
        try {
            URI issuer = new URI(KeyDiscovery.bare(values.text("tokens.oidc")));
            return values.check(
                    "tokens.oidc",
                    issuer,
                    KeyDiscovery.isSecure(issuer) && issuer.getQuery() == null && issuer.getFragment() == null,
                    wanted);
        } catch (URISyntaxException e) {
            throw values.impossible("tokens.oidc", wanted);
        }
    }

    private static URI keySet(SettingValues values) {
        String text = values.text("tokens.jwks");
        try {
            return (text.matches("(https?|file):.*")
                            ? new URI(text)
                            : Path.of(text).toUri())
                    .toURL()
                    .toURI();
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
            throw values.impossible("tokens.jwks", "a URL or the path of a file");
        }
    }
}
