/** The live store of an embedded deployment. It has no threads: values expire when they are next looked at. */
@NullMarked
package dev.muster.core.store.memory;

import org.jspecify.annotations.NullMarked;
