/** What tests share: real servers, node processes, and a client that remembers what it was told. */
@NullMarked
package dev.muster.core.testing;

import org.jspecify.annotations.NullMarked;
