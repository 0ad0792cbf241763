/**
 * The engine as an operator sees it. An {@link dev.muster.core.ops.Inspector} only reads; an {@link
 * dev.muster.core.ops.Operator} repairs. The console and the commands know nothing else of the engine.
 */
@NullMarked
package dev.muster.core.ops;

import org.jspecify.annotations.NullMarked;
