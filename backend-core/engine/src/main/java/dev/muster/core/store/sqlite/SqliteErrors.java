package dev.muster.core.store.sqlite;

import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.telemetry.StoreErrors;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * Turns what a job throws into an {@link Unavailable} or a {@link StoreError}, by SQLite's <a
 * href="https://sqlite.org/rescode.html">result code</a>. Thread-safe.
 */
final class SqliteErrors {
    /** The primary codes that tell of the state of the file or the machine, whatever the job was. */
    private static final Set<SQLiteErrorCode> PASSING = Set.of(
            SQLiteErrorCode.SQLITE_PERM,
            SQLiteErrorCode.SQLITE_BUSY,
            SQLiteErrorCode.SQLITE_LOCKED,
            SQLiteErrorCode.SQLITE_NOMEM,
            SQLiteErrorCode.SQLITE_READONLY,
            SQLiteErrorCode.SQLITE_INTERRUPT,
            SQLiteErrorCode.SQLITE_IOERR,
            SQLiteErrorCode.SQLITE_FULL,
            SQLiteErrorCode.SQLITE_CANTOPEN,
            SQLiteErrorCode.SQLITE_PROTOCOL,
            SQLiteErrorCode.SQLITE_SCHEMA);

    /**
     * Only ENOSPC on a write gives SQLITE_FULL. A quota or a limit on a file's size gives an I/O error, as does a file
     * system that finds out only when it flushes. SQLite does not tell those from a disk that is failing.
     */
    private static final Set<SQLiteErrorCode> NO_ROOM = Set.of(
            SQLiteErrorCode.SQLITE_FULL,
            SQLiteErrorCode.SQLITE_IOERR_WRITE,
            SQLiteErrorCode.SQLITE_IOERR_FSYNC,
            SQLiteErrorCode.SQLITE_IOERR_SHMSIZE);

    private final Path folder;
    private final StoreErrors permanent = new StoreErrors();

    SqliteErrors(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    static boolean isPassing(Throwable failure) {
        return failure instanceof OutOfMemoryError
                || (failure instanceof SQLiteException sqlite
                        && PASSING.contains(SQLiteErrorCode.getErrorCode(sqlite.getErrorCode())));
    }

    static boolean isFull(Throwable failure) {
        return failure instanceof SQLiteException sqlite && NO_ROOM.contains(sqlite.getResultCode());
    }

    /** Logs and counts a permanent failure. */
    RuntimeException translate(Throwable failure) {
        if (failure instanceof SQLiteException sqlite && isFull(sqlite)) {
            String or = sqlite.getResultCode() == SQLiteErrorCode.SQLITE_FULL ? "" : ", over its quota or failing";
            return Unavailable.full(
                    "The disk of " + folder + " is full" + or + ", so SQLite cannot write ("
                            + sqlite.getResultCode().name() + ").",
                    failure);
        } else if (isPassing(failure)) {
            return new Unavailable("SQLite failed: " + failure.getMessage(), failure);
        }
        return permanent.record("An operation failed on SQLite in " + folder + ": " + describe(failure) + ".", failure);
    }

    long total() {
        return permanent.total();
    }

    /** SQLite's messages name tables and columns but no parameter's value. Any other message may quote a row. */
    private static String describe(Throwable failure) {
        if (failure instanceof SQLException) {
            return String.valueOf(failure.getMessage());
        }
        return failure.getClass().getSimpleName() + " while reading or writing a row";
    }
}
