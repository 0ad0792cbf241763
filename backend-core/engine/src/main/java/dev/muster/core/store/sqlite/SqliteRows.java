package dev.muster.core.store.sqlite;

import dev.muster.core.erasure.UserDataSite;

/** A user's rows of one table. */
record SqliteRows(SqliteReaders reader, SqliteWorker writer, String table) {
    UserDataSite place(String name) {
        String rows = " FROM " + table + " WHERE user_id = ?";
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                name,
                user -> reader.submit(sql -> sql.first("SELECT count(*)" + rows, row -> row.getLong(1), user.value())
                        .orElseThrow()),
                user -> writer.run(sql -> sql.update("DELETE" + rows, user.value())));
    }
}
