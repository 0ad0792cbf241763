package dev.muster.console.connect;

import dev.muster.core.model.Json;
import dev.muster.core.model.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to attach to one deployment. Blank text counts as absent.
 *
 * @param data the nodes' data folder, for a deployment with no Cassandra
 * @param settings a settings file, for certificates, Cassandra's keyspace and user, and the nodes' nearby radius
 */
public record SavedProfile(
        String name,
        String redis,
        @Nullable String cassandra,
        @Nullable String data,
        @Nullable String settings,
        boolean production,
        @Nullable PasswordSource redisPassword,
        @Nullable PasswordSource cassandraPassword) {
    static final String REDIS = "Redis";
    static final String CASSANDRA = "Cassandra";

    public SavedProfile {
        name = Json.required(given(name), "The profile's name");
        redis = Json.required(given(redis), "Redis's address");
        cassandra = given(cassandra);
        data = given(data);
        settings = given(settings);
        if (redis.replaceFirst("^\\w+://", "").matches(".*:.+@.*")) {
            throw Refusal.badInput(
                    "A profile never holds a password. Write the address as redis://USER@HOST:PORT, and say where the password is.");
        } else if (cassandra != null && data != null) {
            throw Refusal.badInput("Give either Cassandra or a data folder, not both.");
        }
    }

    Map<String, PasswordSource> passwords() {
        Map<String, PasswordSource> sources = new LinkedHashMap<>();
        Optional.ofNullable(redisPassword).ifPresent(source -> sources.put(REDIS, source));
        Optional.ofNullable(cassandraPassword).ifPresent(source -> sources.put(CASSANDRA, source));
        return sources;
    }

    private static @Nullable String given(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }
}
