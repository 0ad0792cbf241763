/**
 * Judges a deployment's health. {@code HealthCheck} is a pure function of {@code Evidence}, which any process can gather,
 * so the console, the commands and the nodes agree. One node also runs it every two seconds, in {@code HealthMonitor}, and
 * turns findings that last into incidents and alerts.
 */
@NullMarked
package dev.muster.core.ops.health;

import org.jspecify.annotations.NullMarked;
