/** Who users are to each other: profiles, friendships and blocks, and each node's cached copies of them. */
@NullMarked
package dev.muster.core.people;

import org.jspecify.annotations.NullMarked;
