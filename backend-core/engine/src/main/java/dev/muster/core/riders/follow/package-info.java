/** Following riders on a socket, as a customer follows their courier. */
@NullMarked
package dev.muster.core.riders.follow;

import org.jspecify.annotations.NullMarked;
