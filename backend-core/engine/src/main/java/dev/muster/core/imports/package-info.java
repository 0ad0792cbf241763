/** Reads friendships from the files that people have, and brings them into a deployment. */
@NullMarked
package dev.muster.core.imports;

import org.jspecify.annotations.NullMarked;
