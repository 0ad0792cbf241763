/** The HTTP API, on Vert.x Web. One table of endpoints gives the routes, who may call each, and the OpenAPI document. */
@NullMarked
package dev.muster.core.api;

import org.jspecify.annotations.NullMarked;
