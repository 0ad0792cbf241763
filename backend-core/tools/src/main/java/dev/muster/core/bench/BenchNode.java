package dev.muster.core.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;

import dev.muster.core.auth.Role;
import dev.muster.core.auth.Secret;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.NodeProcess;
import dev.muster.core.local.TempFolder;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.people.Friendship;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.store.sqlite.SqliteStore;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node in a process of its own, for a benchmark in this process to put load on. Its methods block. */
record BenchNode(NodeProcess node, TokenSigner signer, StoreOptions stores, Map<String, String> settings) {
    static final List<String> JAVA_OPTIONS =
            List.of("-Xmx1g", "-XX:MaxGCPauseMillis=40", "-Dio.netty.leakDetection.level=disabled");
    private static final int BEFRIENDED_AT_ONCE = 10_000;

    static BenchNode start(@Nullable LocalRedis redis, Map<String, String> overrides, Closer parts) {
        return start(redis, BenchStore.SQLITE, overrides, parts);
    }

    static BenchNode start(
            @Nullable LocalRedis redis, BenchStore durable, Map<String, String> overrides, Closer parts) {
        Secret secret = Secret.random();
        StoreOptions stores = new StoreOptions(
                parts.add(TempFolder.create("bench")).path(),
                redis == null ? null : redis.uri(),
                durable.cassandra(),
                durable.postgres(),
                Secrets.from(Map.of(
                        Secrets.POSTGRES_PASSWORD,
                        durable.postgresPassword(),
                        Secrets.TOKEN_SECRET,
                        secret.reveal(),
                        Secrets.WEBHOOK_SECRET,
                        Base64.getEncoder()
                                .encodeToString(Secret.random().reveal().getBytes(UTF_8)))));
        Map<String, String> settings = new HashMap<>(overrides);
        if (!durable.isSqlite()) {
            settings.put(durable.postgres() == null ? "cassandra.keyspace" : "postgres.schema", BenchStore.newName());
        }
        // What it is compared with has one thread. WorkersBench measures more.
        settings.putIfAbsent("node.workers", "1");
        return new BenchNode(
                launch("bench", stores, settings, parts), Settings.defaults().signer(secret), stores, settings);
    }

    static String hello(TokenSigner signer, UserId user) {
        return hello(signer, user, "phone", State.ONLINE);
    }

    static String hello(TokenSigner signer, UserId user, String device, State state) {
        return Json.write(
                Map.of("type", "hello", "token", signer.forUser(user, ofDays(1)), "device", device, "state", state));
    }

    /** Writes straight to the node's SQLite file, so call it before these users connect. */
    void befriend(List<Friendship> friendships) {
        try (SqliteStore durable = SqliteStore.open(stores.folder().path())) {
            Futures.batches(friendships, BEFRIENDED_AT_ONCE)
                    .forEach(some -> Futures.join(durable.directory().befriend(some)));
        }
    }

    NodeProcess launchAnother(String name, Closer parts) {
        return launch(name, stores, settings, parts);
    }

    ApiClient apiAs(Role role) {
        return new ApiClient(node.api().toString(), signer.forRole(role, "bench", ofDays(1)));
    }

    /** Returns this node's CPU time, without that of any from {@link #launchAnother}. */
    Duration cpu() {
        return ProcessUsage.cpuOf(node.pid());
    }

    private static NodeProcess launch(String name, StoreOptions stores, Map<String, String> settings, Closer parts) {
        return NodeProcess.whenReady(
                name,
                parts.add(NodeProcess.launch(name, 0, 0, stores, stores.folder().path(), JAVA_OPTIONS, settings)));
    }
}
