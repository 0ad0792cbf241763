package dev.muster.core.store.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.Logs;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CassandraErrorsTest {
    private static final String INSERT = "INSERT INTO notes (id, body) VALUES (?, ?)";
    private static CassandraOptions options;
    private static Cql cql;

    @BeforeAll
    static void connect() {
        options = LocalCassandra.shared().options(LocalCassandra.newKeyspace());
        cql = Sessions.connect(options, true);
        cql.session().execute("CREATE TABLE notes (id text PRIMARY KEY, body text)");
    }

    @AfterAll
    static void close() {
        if (cql != null) {
            cql.session().close();
        }
    }

    @Test
    void statementThatCanNeverSucceedIsPermanent() {
        assertPermanent(cql.run("SELEKT 1"), "SyntaxError");
        assertPermanent(cql.run(INSERT, "", "secret"), "Key may not be empty");
        assertPermanent(cql.run(INSERT, "secret", 7), "CodecNotFoundException");
        assertPermanent(cql.batch(List.of(cql.bind(INSERT, "secret", 7))), "CodecNotFoundException");
        assertPermanent(cql.run(INSERT, "secret".repeat(20_000), ""), "Key length");
    }

    @Test
    void rowThatCannotBeReadIsCountedEachTimeAndLoggedOnce() {
        cql.run("INSERT INTO sharing_rules (user_id, rules) VALUES ('ada', 'secret')")
                .join();
        try (CassandraStore store = CassandraStore.open(options);
                Logs logs = new Logs("error")) {
            assertPermanent(store.rules().load(new UserId("ada")), "sharing_rules");
            assertPermanent(store.rules().load(new UserId("ada")), "sharing_rules");

            assertThat(store.errors()).isEqualTo(2);
            assertThat(logs.take()).hasSize(1);
        }
    }

    @Test
    void tableOrColumnThatHasNotArrivedYetIsPassing() {
        String insert = "INSERT INTO late (id, body) VALUES (?, ?)";
        assertThatThrownBy(() -> Futures.join(cql.run(insert, "a", "b"))).isInstanceOf(Unavailable.class);
        cql.session().execute("CREATE TABLE late (id text PRIMARY KEY)");
        assertThatThrownBy(() -> Futures.join(cql.run(insert, "a", "b"))).isInstanceOf(Unavailable.class);
        cql.session().execute("ALTER TABLE late ADD body text");

        assertThat(cql.run(insert, "a", "b").join().wasApplied()).isTrue();
    }

    private static void assertPermanent(CompletableFuture<?> result, String why) {
        assertThatThrownBy(() -> Futures.join(result))
                .isInstanceOf(StoreError.class)
                .hasMessageContaining(why)
                .hasMessageNotContaining("secret");
    }
}
