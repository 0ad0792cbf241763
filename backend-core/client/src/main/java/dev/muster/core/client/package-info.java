/**
 * The Java client. {@link dev.muster.core.client.MusterSocket} keeps one device connected, and {@link
 * dev.muster.core.client.MusterApi} calls a node's HTTP API.
 *
 * <p>This package is public: what compiles against it keeps working in later releases. States and precisions are text,
 * as in the protocol, so that a new one breaks no client. A future fails with a {@link
 * dev.muster.core.client.MusterException}.
 */
@NullMarked
package dev.muster.core.client;

import org.jspecify.annotations.NullMarked;
