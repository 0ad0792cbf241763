package dev.muster.core.node;

import java.util.Map;

/** What comes only from the environment, so that it is in no file and on no command line. Each is empty if not given. */
public record Secrets(String tokenSecret, String redisPassword, String cassandraPassword, String webhookSecret) {
    public static final Secrets NONE = from(Map.of());
    public static final String TOKEN_SECRET = "MUSTER_SECRET";
    public static final String ROLE_TOKEN = "MUSTER_TOKEN";
    static final String REDIS_PASSWORD = "MUSTER_REDIS_PASSWORD";
    static final String CASSANDRA_PASSWORD = "MUSTER_CASSANDRA_PASSWORD";

    static final String WEBHOOK_SECRET = "MUSTER_WEBHOOK_SECRET";

    public static Secrets from(Map<String, String> environment) {
        return new Secrets(
                environment.getOrDefault(TOKEN_SECRET, ""),
                environment.getOrDefault(REDIS_PASSWORD, ""),
                environment.getOrDefault(CASSANDRA_PASSWORD, ""),
                environment.getOrDefault(WEBHOOK_SECRET, ""));
    }

    @Override
    public String toString() {
        return "Secrets[hidden]";
    }
}
