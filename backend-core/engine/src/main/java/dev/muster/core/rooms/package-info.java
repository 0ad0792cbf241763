/** Who is in a room, and each member's state there. Rooms are held by the nodes that have members in them, and never stored. */
@NullMarked
package dev.muster.core.rooms;

import org.jspecify.annotations.NullMarked;
