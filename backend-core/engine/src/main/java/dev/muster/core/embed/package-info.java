/**
 * Runs a node inside another program, by {@link dev.muster.core.embed.EmbeddedNode}.
 *
 * <p>This package is public: what compiles against it keeps working in later releases.
 */
@NullMarked
package dev.muster.core.embed;

import org.jspecify.annotations.NullMarked;
