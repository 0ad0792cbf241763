/** What a whole store offers: the ports of every feature, from one connection. The subpackages implement them. */
@NullMarked
package dev.muster.core.store;

import org.jspecify.annotations.NullMarked;
