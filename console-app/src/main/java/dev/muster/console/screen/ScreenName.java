package dev.muster.console.screen;

import dev.muster.core.model.WireEnum;
import dev.muster.styles.Icon;

/** The screens, in the order of the sidebar. */
public enum ScreenName implements WireEnum {
    OVERVIEW("Overview", Icon.OVERVIEW, "How the deployment is doing"),
    SHARDS("Shards", Icon.SHARDS, "The servers of the live store"),
    MAP("Map", Icon.MAP, "Where the users who share a position are"),
    LEASES("Leases", Icon.LEASES, "What keeps each device online"),
    FANOUT("Fan-out", Icon.FANOUT, "How changes narrow down to pushes"),
    USERS("Users", Icon.USERS, "Why a user shows as they do"),
    NODES("Nodes", Icon.NODES, "The processes that hold the sockets"),
    SWEEPS("Sweeps", Icon.SWEEPS, "Find and repair what a crash left behind"),
    RIDERS("Riders", Icon.RIDERS, "Who can take a job, and for how long they could"),
    TIMELINE("Timeline", Icon.TIMELINE, "What happened, and what it hurt"),
    INCIDENTS("Incidents", Icon.INCIDENTS, "What users felt, why, and what to do"),
    TOP("Top lists", Icon.TOP, "Which users and clients are behind the figures"),
    DRILLS("Drills", Icon.DRILLS, "Break it on purpose, and watch it mend");

    private final String title;
    private final Icon icon;
    private final String subtitle;

    ScreenName(String title, Icon icon, String subtitle) {
        this.title = title;
        this.icon = icon;
        this.subtitle = subtitle;
    }

    public String title() {
        return title;
    }

    /** The key that opens it, with Ctrl. */
    @SuppressWarnings("EnumOrdinal") // The digits follow the sidebar.
    public String key() {
        return switch (this) {
            case INCIDENTS -> "I";
            case TOP -> "T";
            case DRILLS -> "D";
            default -> Integer.toString((ordinal() + 1) % 10);
        };
    }

    public Icon icon() {
        return icon;
    }

    public String subtitle() {
        return subtitle;
    }
}
