package dev.muster.console.connect;

import dev.muster.console.live.Link;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One way into a deployment.
 *
 * @param asks the passwords that must be typed first, by what they are for
 * @param opener takes those passwords, and blocks while it connects
 */
public record Way(String progress, List<String> asks, Function<Map<String, String>, Link> opener) {
    public Link open(Map<String, String> passwords) {
        return opener.apply(passwords);
    }
}
