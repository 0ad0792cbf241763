/** Who users are to each other: profiles, friendships, the privacy that follows from them, and tokens. */
@NullMarked
package dev.muster.core.people;

import org.jspecify.annotations.NullMarked;
