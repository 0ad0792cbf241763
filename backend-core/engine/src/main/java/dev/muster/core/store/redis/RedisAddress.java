package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.muster.core.model.Refusal;
import dev.muster.core.store.HostPort;
import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --redis} says. No message repeats the text, which may hold a password.
 *
 * @param servers one server, seeds of a cluster, or sentinels
 * @param primaryName what the sentinels call the primary; null if there are none
 * @param template the user, password, database and TLS of every server, with no host of its own
 * @param userInfo what stood before the {@code @}, decoded; empty if nothing did
 */
public record RedisAddress(List<HostPort> servers, @Nullable String primaryName, RedisURI template, String userInfo) {
    private static final Pattern FORM =
            Pattern.compile("(?:(?<scheme>[a-zA-Z+]+)(?<sentinel>-sentinel)?://)?(?<user>[^@/?#]*@)?"
                    + "(?<hosts>[^@/?#]+)(?<rest>[/?][^#]*)?(?:#(?<name>[\\w.-]+))?");
    private static final Pattern CONNECTION_STRING = Pattern.compile("[^?]*,\\s*\\w+\\s*=.*");
    private static final int PORT = 6379;
    private static final int SENTINEL_PORT = 26379;

    public static RedisAddress parse(String text) {
        Matcher parts = FORM.matcher(withOneScheme(text.strip()));
        if (!parts.matches()) {
            throw unreadable(text);
        }
        boolean sentinel = parts.group("sentinel") != null;
        List<HostPort> servers = HostPort.parseAll(parts.group("hosts"), sentinel ? SENTINEL_PORT : PORT)
                .orElseThrow(() -> unreadable(text));
        if (sentinel && parts.group("name") == null) {
            throw Refusal.badInput(
                    "Sentinels are written redis-sentinel://HOST:PORT,HOST:PORT#NAME, where NAME is what they call the primary.");
        }
        try {
            URI common = new URI(requireNonNullElse(parts.group("scheme"), "redis")
                                    .toLowerCase(Locale.ROOT) + "://" + requireNonNullElse(parts.group("user"), "")
                            + "host" + requireNonNullElse(parts.group("rest"), ""))
                    .parseServerAuthority();
            RedisURI template = RedisURI.create(common);
            requireNonNull(template.getHost());
            template.setTimeout(RedisOptions.TIMEOUT);
            return new RedisAddress(
                    servers,
                    sentinel ? parts.group("name") : null,
                    template,
                    requireNonNullElse(common.getUserInfo(), ""));
        } catch (URISyntaxException | RuntimeException e) {
            throw unreadable(text);
        }
    }

    /** With this password in place of any that the address has, unless it is empty. */
    RedisAddress withPassword(String password) {
        String user = userInfo.replaceFirst(":.*", "");
        return password.isEmpty()
                ? this
                : new RedisAddress(
                        servers,
                        primaryName,
                        RedisURI.builder(template)
                                .withAuthentication(user.isEmpty() ? "default" : user, password)
                                .build(),
                        user);
    }

    RedisURI uri(HostPort server) {
        return RedisURI.builder(template)
                .withHost(server.host())
                .withPort(server.port())
                .build();
    }

    List<RedisURI> uris() {
        return servers.stream().map(this::uri).toList();
    }

    int database() {
        return template.getDatabase();
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        String all = servers.stream().map(HostPort::toString).collect(joining(","));
        return primaryName == null ? all : all + "#" + primaryName;
    }

    /** A list may repeat its first entry's scheme and user before each host. */
    private static String withOneScheme(String text) {
        Matcher start = Pattern.compile("[a-zA-Z+-]+://(?:[^@/]*@)?").matcher(text);
        return start.lookingAt() ? text.replaceAll(",\\s*" + Pattern.quote(start.group()), ",") : text;
    }

    private static Refusal unreadable(String text) {
        return Refusal.badInput(
                CONNECTION_STRING.matcher(text).matches()
                        ? "This is a connection string, as Azure gives it. Write only its address, as rediss://HOST:PORT (or redis:// for ssl=False), and give the password apart."
                        : "Redis's address is written redis://HOST:PORT, or rediss://USER:PASSWORD@HOST:PORT. A cluster may have several HOST:PORT, with commas between.");
    }
}
