package dev.muster.core.released;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Deployment;
import dev.muster.core.store.sqlite.SqliteStore;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Writes this format's fixtures into a folder, by playing {@code written.txt} on real stores. Run it once for each new format. */
public final class Fixtures {
    static final String FOLDER = "format-" + Deployment.FORMAT + "/";

    /** A Redis key, with its value as {@code DUMP} gives it. */
    record Key(String name, boolean expires, String base64) {
        byte[] dump() {
            return Base64.getDecoder().decode(base64);
        }
    }

    private Fixtures() {}

    public static void main(String... folder) throws IOException {
        Path out = Path.of(folder[0]);
        try (TestDeployment deployment = written(new TestDeployment())) {
            try (SqliteStore store = SqliteStore.open(deployment.data())) {
                store.copyTo(out);
            }
        }
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        try (TestDeployment deployment =
                        written(new TestDeployment().on(redis.uri()).on(LocalCassandra.shared()));
                CqlSession cql = LocalCassandra.shared().sessionWithSchema()) {
            Files.write(
                    out.resolve("redis.jsonl"),
                    redis.<List<String>>on(
                            redis.ports().get(0),
                            server -> server.keys("*").stream()
                                    .sorted()
                                    .map(key -> Json.write(new Key(
                                            key,
                                            server.pttl(key) > 0,
                                            Base64.getEncoder().encodeToString(server.dump(key)))))
                                    .toList()));
            Files.write(
                    out.resolve("cassandra.cql"),
                    statements(
                            cql,
                            cql.getMetadata()
                                    .getKeyspace(deployment.setting("cassandra.keyspace"))
                                    .orElseThrow()));
        }
        System.exit(0);
    }

    private static TestDeployment written(TestDeployment deployment) {
        new Transcript(
                        deployment
                                .set("nearby.history", "1d")
                                .set("presence.lease", "60s")
                                .start("writer"),
                        (method, path, body, answer) -> {})
                .play(FOLDER + "written.txt");
        return deployment;
    }

    /** Returns the CQL statements that recreate the keyspace's tables and rows, one on each line. */
    private static List<String> statements(CqlSession cql, KeyspaceMetadata keyspace) {
        List<String> lines = new ArrayList<>();
        keyspace.getTables().values().forEach(table -> {
            lines.add(table.describe(false)
                    .replace(keyspace.getName().asCql(false) + ".", "")
                    .replaceFirst(" (AND|WITH) additional_write_policy.*", ";"));
            cql.execute("SELECT JSON * FROM " + keyspace.getName() + "." + table.getName())
                    .forEach(row -> lines.add(
                            "INSERT INTO " + table.getName() + " JSON $$" + row.getString(0) + "$$ DEFAULT UNSET;"));
        });
        return lines;
    }
}
