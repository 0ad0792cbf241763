/**
 * Who is online. Each device holds a lease, a settle turns a user's leases into their account's state, and each change
 * reaches the connections that watch the account. {@link dev.muster.core.presence.Presence} is the entry.
 */
@NullMarked
package dev.muster.core.presence;

import org.jspecify.annotations.NullMarked;
