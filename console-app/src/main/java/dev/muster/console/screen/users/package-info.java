/** One user by id: the verdict, and the evidence for it. */
@NullMarked
package dev.muster.console.screen.users;

import org.jspecify.annotations.NullMarked;
