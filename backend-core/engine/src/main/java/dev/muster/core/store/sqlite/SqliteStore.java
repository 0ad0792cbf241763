package dev.muster.core.store.sqlite;

import static java.util.Objects.requireNonNull;

import dev.muster.core.archive.Archive;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.nearby.HistoryStore;
import dev.muster.core.nearby.RulesStore;
import dev.muster.core.people.BlockStore;
import dev.muster.core.people.Directory;
import dev.muster.core.people.SearchIndex;
import dev.muster.core.presence.LastSeenStore;
import dev.muster.core.presence.SessionStore;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.store.AddedTables;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.Stamp;
import dev.muster.core.store.UserTable;
import dev.muster.core.text.Resources;
import dev.muster.core.threads.InboxIndex;
import dev.muster.core.threads.InvitationStore;
import dev.muster.core.threads.NotificationStore;
import dev.muster.core.threads.ThreadStore;
import dev.muster.core.zones.ZoneStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The file {@code muster.db} in a data folder. A write is answered once it is on the disk. */
public final class SqliteStore implements DurableStore {
    private static final String FILE = "muster.db";

    private final Path folder;
    private final SqliteErrors errors;
    private final SqliteWorker writer;
    private final SqliteReaders reader;
    private final AddedTables additions;
    private final AddedTables lookups;
    private final AddedTables statuses;
    private final AddedTables dispatch;

    private SqliteStore(Path folder, boolean create) {
        this.folder = folder;
        errors = new SqliteErrors(folder);
        SqliteConnections connections = new SqliteConnections(folder.resolve(FILE), errors);
        writer = new SqliteWorker(create ? connections.create() : connections.open(), true, errors);
        reader = new SqliteReaders(() -> new SqliteWorker(connections.open(), false, errors));
        additions = new AddedTables(() -> reader.submit(sql -> additionsMade(sql) >= 1));
        lookups = new AddedTables(() -> reader.submit(sql -> additionsMade(sql) >= 2));
        statuses = new AddedTables(() -> reader.submit(sql -> additionsMade(sql) >= 3));
        dispatch = new AddedTables(() -> reader.submit(sql -> additionsMade(sql) >= 4));
    }

    public static boolean existsIn(Path folder) {
        return Files.isRegularFile(folder.resolve(FILE));
    }

    /** Opens the store in a folder that exists, making the file or migrating it, in one transaction, if needed. */
    public static SqliteStore create(Path folder) {
        SqliteStore store = new SqliteStore(folder, true);
        try {
            Futures.join(store.writer.submit(sql -> {
                migrate(sql);
                return true;
            }));
        } catch (Unavailable | StoreError e) {
            store.close();
            throw e;
        }
        return store;
    }

    /** A newer format has no steps, and is left for the stamp's check to refuse. */
    private static void migrate(Sql sql) throws SQLException {
        int found = SqliteStamp.read(sql).map(Deployment::format).orElse(0);
        for (int format : Deployment.formatsAfter(found)) {
            sql.execute(Resources.text(SqliteStore.class, "format-" + format + ".sql"));
            sql.update("UPDATE deployment SET format = ?", format);
        }
        for (int next = additionsMade(sql) + 1; found <= Deployment.FORMAT && next <= Deployment.ADDITIONS; next++) {
            sql.execute(Resources.text(SqliteStore.class, "addition-" + next + ".sql"));
            sql.execute("PRAGMA user_version = " + next);
        }
    }

    private static int additionsMade(Sql sql) throws SQLException {
        return sql.first("SELECT user_version FROM pragma_user_version", row -> row.getInt(1))
                .orElseThrow();
    }

    /** Opens a store that a node has made, and creates nothing. */
    public static SqliteStore open(Path folder) {
        if (!existsIn(folder)) {
            throw new Refusal(Refusal.Code.NOT_FOUND, folder + " holds no Muster data (there is no " + FILE + ").");
        }
        return new SqliteStore(folder, false);
    }

    /** Writes the store, as one transaction sees it, into a folder that has none. Writers go on meanwhile. */
    public void copyTo(Path other) {
        try {
            Futures.join(reader.run(sql -> sql.update(
                    "VACUUM INTO ?", other.resolve(FILE).toAbsolutePath().toString())));
        } catch (Unavailable e) {
            // It is the copy's disk that is full, and not this store's.
            throw e.reason() == Unavailable.Reason.FULL
                    ? new SqliteErrors(other).translate(requireNonNull(e.getCause()))
                    : e;
        }
    }

    @Override
    public String description() {
        return "SQLite in " + folder.toAbsolutePath().normalize();
    }

    @Override
    public long errors() {
        return errors.total();
    }

    @Override
    public Optional<String> problem() {
        return writer.problem();
    }

    @Override
    public Stamp stamp() {
        return new SqliteStamp(reader, writer);
    }

    @Override
    public Directory directory() {
        return new SqliteDirectory(reader, writer, statuses);
    }

    @Override
    public BlockStore blocks() {
        return new SqliteBlocks(reader, writer, additions);
    }

    @Override
    public LastSeenStore lastSeen() {
        return new SqliteLastSeen(reader, writer);
    }

    @Override
    public RulesStore rules() {
        return new SqliteRules(reader, writer);
    }

    @Override
    public HistoryStore history() {
        return new SqliteHistory(reader, writer);
    }

    @Override
    public RiderStore riders() {
        return new SqliteRiders(reader, writer, dispatch);
    }

    @Override
    public ZoneStore zones() {
        return new SqliteZones(reader, writer, dispatch);
    }

    @Override
    public ThreadStore threads() {
        return new SqliteThreads(reader, writer);
    }

    @Override
    public InboxIndex inboxIndex() {
        return new SqliteInboxIndex(reader, writer, additions);
    }

    @Override
    public InvitationStore invitations() {
        return new SqliteInvitations(reader, writer, additions);
    }

    @Override
    public SearchIndex searchIndex() {
        return new SqliteSearchIndex(reader, writer, lookups);
    }

    @Override
    public SessionStore sessions() {
        return new SqliteSessions(reader, writer, lookups);
    }

    @Override
    public NotificationStore notifications() {
        return new SqliteNotifications(reader, writer, lookups);
    }

    @Override
    public Archive archive() {
        return new SqliteArchive(reader, writer);
    }

    @Override
    public UserDataSite rows(UserTable table) {
        UserDataSite rows = new SqliteRows(reader, writer, table.table()).place(table.words());
        return table == UserTable.PROFILES
                ? UserDataSite.together(List.of(
                        rows, statuses.orEmpty(new SqliteRows(reader, writer, "statuses").place(table.words()))))
                : rows;
    }

    /**
     * Deleted rows are overwritten in the file, but stay in its write-ahead log until that is emptied, which no
     * transaction may do.
     */
    @Override
    public CompletableFuture<Void> purge() {
        return reader.submit(sql -> sql.first("PRAGMA wal_checkpoint(TRUNCATE)", row -> row.getBoolean(1))
                        .orElseThrow())
                .thenAccept(busy -> {
                    if (busy) {
                        throw new Unavailable("SQLite's log is in use, and could not be emptied.");
                    }
                });
    }

    @Override
    public void close() {
        reader.close();
        writer.close();
    }
}
