package dev.muster.core.gateway;

import java.time.Duration;

/**
 * What one node allows its clients.
 *
 * @param hello how long a new connection has to say hello
 * @param drainPerSecond how many connections a drain closes in a second
 */
public record GatewayLimits(int connections, Duration hello, int framesPerSecond, int frameBurst, int drainPerSecond) {}
