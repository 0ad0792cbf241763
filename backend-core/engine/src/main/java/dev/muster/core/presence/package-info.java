/**
 * Who is online. Devices hold leases, settling turns leases into an account's state, and changes reach the connections
 * that watch the account.
 */
@NullMarked
package dev.muster.core.presence;

import org.jspecify.annotations.NullMarked;
