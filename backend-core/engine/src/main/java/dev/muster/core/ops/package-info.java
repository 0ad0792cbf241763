/**
 * The engine as an operator sees it, and all that the console may see of it. An {@link dev.muster.core.ops.Inspector}
 * only reads, an {@link dev.muster.core.ops.Operator} acts, and the records are their answers. {@code ops.direct}
 * implements both on the stores, and {@code remote} over HTTP.
 */
@NullMarked
package dev.muster.core.ops;

import org.jspecify.annotations.NullMarked;
