package dev.muster.core.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Refusal;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the token in a request. */
final class Credentials {
    private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+)");
    private static final Pattern BASIC = Pattern.compile("(?i)basic +(\\S+)");

    private Credentials() {}

    /**
     * A phone app cannot set a header, so its token may be in the query, or be the password of Basic authentication.
     */
    static String token(@Nullable String authorization, Map<String, String> query, Access access) {
        Matcher bearer = BEARER.matcher(requireNonNullElse(authorization, ""));
        Matcher basic = BASIC.matcher(requireNonNullElse(authorization, ""));
        if (bearer.matches()) {
            return bearer.group(1);
        } else if (access == Access.TRACKER && query.containsKey("token")) {
            return query.get("token").strip();
        } else if (access == Access.TRACKER && basic.matches()) {
            return password(basic.group(1));
        }
        throw new Refusal(
                Refusal.Code.UNAUTHORIZED,
                "Send a token as Authorization: Bearer TOKEN"
                        + (access == Access.TRACKER ? ", as ?token=TOKEN, or as the password." : "."));
    }

    /** The password is what follows the last colon, since the user name may hold colons and a token never does. */
    private static String password(String encoded) {
        try {
            String pair = new String(Base64.getDecoder().decode(encoded), UTF_8);
            return pair.substring(pair.lastIndexOf(':') + 1).strip();
        } catch (IllegalArgumentException e) {
            throw new Refusal(Refusal.Code.UNAUTHORIZED, "Authorization: Basic must be followed by Base64.");
        }
    }
}
