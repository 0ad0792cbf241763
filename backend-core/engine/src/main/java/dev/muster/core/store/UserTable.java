package dev.muster.core.store;

/** The durable tables that have at most one row for each user, keyed by {@code user_id}. */
public enum UserTable {
    PROFILES("profiles", "Profile", "invisible"),
    LAST_SEEN("last_seen", "Last seen", "transition_revision"),
    SHARING_RULES("sharing_rules", "Sharing rules", "version");

    private final String table;
    private final String words;
    private final String column;

    UserTable(String table, String words, String column) {
        this.table = table;
        this.words = words;
        this.column = column;
    }

    public String table() {
        return table;
    }

    public String words() {
        return words;
    }

    /** The column whose write time is the row's. */
    public String column() {
        return column;
    }
}
