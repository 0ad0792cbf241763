package dev.muster.core.store.sqlite;

import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.Refusal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** Opens connections to a database file that other nodes may be opening or using too. Its methods block. */
record SqliteConnections(Path file, SqliteErrors errors) {
    private static final Duration LOCK_WAIT = Duration.ofSeconds(10);
    private static final RetryPolicy WHILE_LOCKED = RetryPolicy.doubling(Duration.ofMillis(4), Duration.ofMillis(100));

    /** Makes the file if it is missing, and turns on its write-ahead log. */
    Connection create() {
        SQLiteConfig config = config();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        return connect(config);
    }

    /** Creates nothing. */
    Connection open() {
        SQLiteConfig config = config();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        return connect(config);
    }

    private static SQLiteConfig config() {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout((int) LOCK_WAIT.toMillis());
        // Otherwise the driver follows every INSERT with a query for its row id.
        config.setGetGeneratedKeys(false);
        config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        return config;
    }

    /**
     * Turning on the log, in a new file or a restored backup, reads before it writes. SQLite <a
     * href="https://sqlite.org/c3ref/busy_handler.html">does not wait</a> for the write lock while it holds a read lock,
     * whatever the busy timeout, so the waiting is done here.
     */
    private Connection connect(SQLiteConfig config) {
        long deadline = System.nanoTime() + LOCK_WAIT.toNanos();
        for (int tries = 1; ; tries++) {
            try {
                // As a URI, so that a question mark in a folder's name is not read as the start of options.
                return config.createConnection("jdbc:sqlite:" + file.toUri());
            } catch (SQLException e) {
                if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code || System.nanoTime() - deadline >= 0) {
                    throw SqliteErrors.isFull(e)
                            ? errors.translate(e)
                            : new Refusal(Refusal.Code.CONFLICT, "Cannot open " + file + ": " + e.getMessage());
                }
            }
            LockSupport.parkNanos(
                    WHILE_LOCKED.jittered(tries, ThreadLocalRandom.current()).toNanos());
        }
    }
}
