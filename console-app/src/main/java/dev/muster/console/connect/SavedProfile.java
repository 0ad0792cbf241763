package dev.muster.console.connect;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Json;
import dev.muster.core.model.Refusal;
import dev.muster.core.node.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to attach to one deployment: straight to its stores, or by a node's URL. Blank text counts as absent.
 *
 * @param data the nodes' data folder, for a deployment with no Cassandra
 * @param settings a settings file, for certificates, Cassandra's keyspace and user, and the nodes' nearby radius
 * @param addressMap as the setting {@code redis.address-map}
 */
public record SavedProfile(
        String name,
        @Nullable String redis,
        @Nullable String cassandra,
        @Nullable String data,
        @Nullable String settings,
        boolean production,
        @Nullable PasswordSource redisPassword,
        @Nullable PasswordSource cassandraPassword,
        @Nullable String addressMap,
        @Nullable String url,
        @Nullable PasswordSource token) {
    static final String REDIS = "Redis's password";
    static final String CASSANDRA = "Cassandra's password";
    static final String TOKEN = "Token";

    public SavedProfile {
        name = Json.required(given(name), "The profile's name");
        redis = given(redis);
        cassandra = given(cassandra);
        data = given(data);
        settings = given(settings);
        addressMap = given(addressMap);
        url = given(url);
        if ((redis == null) == (url == null)) {
            throw Refusal.badInput("Give either Redis's address or a node's URL.");
        } else if (Stream.of(redis, cassandra, url)
                .filter(Objects::nonNull)
                .anyMatch(address -> address.replaceFirst("^\\w+://", "").matches(".*:.+@.*|.*\\?.*"))) {
            throw Refusal.badInput(
                    "A profile never holds a password. Write the address as redis://USER@HOST:PORT, and say where the password is.");
        } else if (cassandra != null && data != null) {
            throw Refusal.badInput("Give either Cassandra or a data folder, not both.");
        } else if (addressMap != null) {
            Settings.of(Map.of("redis.address-map", addressMap));
        }
    }

    public static SavedProfile direct(String name, String redis, @Nullable String data) {
        return new SavedProfile(name, redis, null, data, null, false, null, null, null, null, null);
    }

    public static SavedProfile byUrl(String name, String url, boolean production, @Nullable PasswordSource token) {
        return new SavedProfile(name, null, null, null, null, production, null, null, null, url, token);
    }

    /** By what each is called on the screen. */
    Map<String, PasswordSource> secrets() {
        if (url != null) {
            return Map.of(TOKEN, requireNonNullElse(token, new PasswordSource(PasswordSource.From.PROMPT, null)));
        }
        Map<String, PasswordSource> sources = new LinkedHashMap<>();
        Optional.ofNullable(redisPassword).ifPresent(source -> sources.put(REDIS, source));
        Optional.ofNullable(cassandraPassword).ifPresent(source -> sources.put(CASSANDRA, source));
        return sources;
    }

    private static @Nullable String given(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }
}
