/**
 * The {@code Inspector} and the {@code Operator} that work straight on the stores. A node serves these over HTTP, and
 * an attachment uses them with no node.
 */
@NullMarked
package dev.muster.core.ops.direct;

import org.jspecify.annotations.NullMarked;
