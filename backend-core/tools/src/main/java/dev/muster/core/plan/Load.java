package dev.muster.core.plan;

/**
 * What a deployment must carry at its peak. Each user has one connection, and watches 15 others.
 *
 * @param sessions connections that begin each second
 * @param changes of presence each second, including those that sessions cause
 * @param sharing users who send a position every 30 s, each near 20 friends
 * @param messages chat messages each second
 */
public record Load(long users, double sessions, double changes, double sharing, double messages) {
    static final int WATCHES = 15;

    /** The rest in the proportions of a large chat app. */
    public static Load of(long users) {
        return new Load(users, users / 400.0, users / 100.0, users / 20.0, users * 0.0075);
    }
}
