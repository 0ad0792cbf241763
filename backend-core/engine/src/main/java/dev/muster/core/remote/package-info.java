/**
 * The HTTP calls that Muster itself makes: to a node's API, for the console and the commands, and to the app's webhook.
 */
@NullMarked
package dev.muster.core.remote;

import org.jspecify.annotations.NullMarked;
