/** The durable store of an embedded or one-machine deployment: one SQLite file, which several processes may share. */
@NullMarked
package dev.muster.core.store.sqlite;

import org.jspecify.annotations.NullMarked;
