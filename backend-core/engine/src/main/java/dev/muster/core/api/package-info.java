/** The HTTP API, on Vert.x Web. {@code EndpointTable} lists every endpoint, and {@code ApiServer} serves them. */
@NullMarked
package dev.muster.core.api;

import org.jspecify.annotations.NullMarked;
