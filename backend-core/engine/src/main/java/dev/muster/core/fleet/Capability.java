package dev.muster.core.fleet;

import dev.muster.core.model.WireEnum;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * Something that this version does and a released one does not understand. Each node lists its capabilities in the
 * registry, and one is switched on only while {@link MemberList#allHave every living node has it}. The names are
 * stored, so never rename one.
 */
public enum Capability implements WireEnum {
    /** Publishes on channels that are named for the Redis database. */
    DATABASE_CHANNELS,
    /** Honours blocks. */
    BLOCKS,
    /** Keeps the inbox index up to date as it writes to threads. */
    INBOX_INDEX,

    /** Listens on every channel's spare, and reaps a roster's spares. */
    SPARES,

    /** Leaves a trace before it reaps a node, so that a node that was only silent can tell whether it must restore. */
    REAPER_TRACE,

    /** Marks itself as having left only after it has published all that it changed. */
    CLEAN_LEAVE,

    /** Takes an erased user off its roster as soon as it hears of the fence. */
    ROSTER_ERASURE,
    /** Adds the users that it meets to the search index. */
    SEARCH_INDEX,

    /** Counts its users in the heatmap's finest cells. */
    FINE_HEAT,

    /** Follows a pin that starts later. */
    SCHEDULED_PINS,
    /** Reads every change in a message on its presence inbox, and not only the first. */
    GATHERED_CHANGES,
    /** Hears on an inbox of its own that a profile or a list of friends has changed. */
    PEOPLE_INBOX,
    /** Finds a large fleet's reports outside the registry, and takes an idle node's last load report as standing. */
    LARGE_FLEET,
    /** Keeps a rider's {@code busy}, zones and tags, and takes a rider who has no position. */
    DISPATCH,
    /** Sends the crossings that wait in the riders' lanes. Only a node with a receiver of zone events has it. */
    ZONE_EVENTS,
    /** Marks the accounts that it changes, and sends their events. Only a node with a receiver of presence events has it. */
    EVENTS;

    /** Those of a node of this version, by the events that it sends. */
    public static Set<Capability> ofNode(boolean sendsPresence, boolean sendsCrossings) {
        Set<Capability> all = EnumSet.allOf(Capability.class);
        all.removeIf(each -> (each == EVENTS && !sendsPresence) || (each == ZONE_EVENTS && !sendsCrossings));
        return Collections.unmodifiableSet(all);
    }
}
