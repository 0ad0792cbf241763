package dev.muster.core.store.sqlite;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteConnectionConfig;
import org.sqlite.core.CoreStatement;

/** A connection with its prepared statements. Values only ever reach SQLite as parameters. */
final class Sql {
    private static final Logger LOG = LoggerFactory.getLogger(Sql.class);

    /** Reads the current row of a result. */
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    Sql(Connection connection) {
        this.connection = connection;
    }

    int update(String statement, @Nullable Object... values) throws SQLException {
        return bind(statement, values).executeUpdate();
    }

    <T> List<T> query(String statement, Row<T> row, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = bind(statement, values).executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(row.read(rows));
            }
            return found;
        }
    }

    <T> Optional<T> first(String statement, Row<T> row, @Nullable Object... values) throws SQLException {
        return query(statement, row, values).stream().findFirst();
    }

    /** Takes the write lock at the start, where SQLite waits for it; one taken halfway fails at once if it is held. */
    <T> T transaction(SqliteWorker.Work<T> work) throws SQLException {
        SQLiteConnectionConfig driver =
                connection.unwrap(SQLiteConnection.class).getConnectionConfig();
        execute("BEGIN IMMEDIATE");
        // Unless it is told, the driver follows every statement with a BEGIN, to learn whether it should commit.
        driver.setAutoCommit(false);
        try {
            T result = work.run(this);
            execute("COMMIT");
            return result;
        } catch (SQLException | RuntimeException | Error e) {
            try {
                execute("ROLLBACK");
            } catch (SQLException alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        } finally {
            driver.setAutoCommit(true);
        }
    }

    void execute(String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(statements);
        }
    }

    void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.warn("SQLite did not close cleanly: {}", e.getMessage());
        }
    }

    private PreparedStatement bind(String statement, @Nullable Object[] values) throws SQLException {
        PreparedStatement ready = prepared.get(statement);
        // The driver finalizes a statement whose run fails, though isClosed() goes on saying false.
        if (ready == null || !isUsable(ready)) {
            ready = connection.prepareStatement(statement);
            prepared.put(statement, ready);
        }
        for (int i = 0; i < values.length; i++) {
            ready.setObject(i + 1, values[i]);
        }
        return ready;
    }

    private static boolean isUsable(PreparedStatement statement) throws SQLException {
        return !statement.unwrap(CoreStatement.class).pointer.isClosed();
    }
}
