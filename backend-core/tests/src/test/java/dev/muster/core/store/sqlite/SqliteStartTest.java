package dev.muster.core.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes on Redis share a data folder, and may all start at the same moment. */
class SqliteStartTest {
    private static final int NODES = 4;
    private static final int ROUNDS = 20;

    @TempDir
    Path folder;

    /** Neither a new file nor a backup has a write-ahead log yet, and the node that turns it on holds the write lock. */
    @ParameterizedTest(name = "restored from a backup: {0}")
    @ValueSource(booleans = {false, true})
    void nodeWaitsForAnotherThatIsSettingUpTheFile(boolean restored, @TempDir Path original) throws SQLException {
        if (restored) {
            try (SqliteStore store = SqliteStore.create(original)) {
                store.copyTo(folder);
            }
        }
        try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("muster.db"));
                Statement sql = other.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            CompletableFuture<SqliteStore> starting =
                    CompletableFuture.supplyAsync(() -> SqliteStore.create(folder), SqliteStartTest::onNewThread);

            await().during(Duration.ofMillis(300)).failFast(starting::isDone).until(() -> !starting.isDone());
            sql.execute("ROLLBACK");
            Futures.join(starting).close();

            try (ResultSet found = sql.executeQuery("SELECT * FROM pragma_user_version, pragma_journal_mode")) {
                assertThat(found.getInt("user_version")).isEqualTo(Deployment.ADDITIONS);
                assertThat(found.getString("journal_mode")).isEqualTo("wal");
            }
        }
    }

    @Test
    void nodesThatStartTogetherAgreeOnOneDeployment() throws IOException {
        for (int round = 0; round < ROUNDS; round++) {
            Path empty = Files.createDirectory(folder.resolve("round-" + round));
            Phaser together = new Phaser(NODES);

            List<Deployment> found = Futures.join(Futures.each(
                    IntStream.range(0, NODES).boxed().toList(),
                    node -> CompletableFuture.supplyAsync(
                            () -> {
                                together.arriveAndAwaitAdvance();
                                return stamp(empty, "node-" + node);
                            },
                            SqliteStartTest::onNewThread)));

            assertThat(found).hasSize(NODES).containsOnly(found.get(0));
        }
    }

    private static Deployment stamp(Path folder, String id) {
        try (SqliteStore store = SqliteStore.create(folder)) {
            return Futures.join(store.stamp().writeIfAbsent(new Deployment(id, "test", Deployment.FORMAT)));
        }
    }

    private static void onNewThread(Runnable task) {
        new Thread(task).start();
    }
}
