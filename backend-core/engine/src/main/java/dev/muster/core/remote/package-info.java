/** What Muster itself calls over the network: a node's socket and API, and the webhook. */
@NullMarked
package dev.muster.core.remote;

import org.jspecify.annotations.NullMarked;
