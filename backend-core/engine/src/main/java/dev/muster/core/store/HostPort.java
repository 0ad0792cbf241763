package dev.muster.core.store;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's address. {@link java.net.URI} will not do: it has no lists, and refuses the underscores that container
 * platforms put in host names.
 *
 * @param host a name or an IP address, with no brackets
 */
public record HostPort(String host, int port) {
    private static final Pattern FORM =
            Pattern.compile("(?:([\\w.-]+)|\\[([0-9a-fA-F:.]+(?:%\\w+)?)])(?::(\\d{0,5}))?");
    private static final int MAX_PORT = 65_535;

    /** Reads {@code HOST[:PORT]}, any number of times with commas between. Empty if any of it is something else. */
    public static Optional<List<HostPort>> parseAll(String text, int usualPort) {
        List<HostPort> all = new ArrayList<>();
        for (String part : text.strip().split("\\s*,\\s*", -1)) {
            Matcher found = FORM.matcher(part);
            if (!found.matches()) {
                return Optional.empty();
            }
            String digits = requireNonNullElse(found.group(3), "");
            int port = digits.isEmpty() ? usualPort : Integer.parseInt(digits);
            if (port < 1 || port > MAX_PORT) {
                return Optional.empty();
            }
            all.add(new HostPort(requireNonNullElse(found.group(1), found.group(2)), port));
        }
        return Optional.of(all);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
