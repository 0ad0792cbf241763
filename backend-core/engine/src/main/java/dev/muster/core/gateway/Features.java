package dev.muster.core.gateway;

import dev.muster.core.auth.Authenticator;
import dev.muster.core.erasure.Fences;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.people.Blocks;
import dev.muster.core.people.People;
import dev.muster.core.presence.Presence;
import dev.muster.core.riders.Riders;
import dev.muster.core.riders.follow.Following;
import dev.muster.core.rooms.Rooms;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.threads.Messaging;

/**
 * The entries to everything that a client can ask of its node, on a socket or over HTTP. Each loop has its own, and
 * uses it alone. {@code riders} belongs to the main loop, which serves HTTP.
 */
public record Features(
        Authenticator tokens,
        Scheduler scheduler,
        People people,
        Blocks blocks,
        Presence presence,
        Nearby nearby,
        Riders riders,
        Following following,
        Messaging messaging,
        Rooms rooms) {
    public Fences fences() {
        return people.fences();
    }
}
