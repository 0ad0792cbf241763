package dev.muster.core.socket;

/**
 * What a socket may cost its node, in bytes.
 *
 * @param unsent the most that may wait for one slow reader
 * @param buffered the most that all sockets together may have waiting to be sent, and the most half received
 */
public record SocketLimits(int frame, long unsent, long buffered) {}
