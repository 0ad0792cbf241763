package dev.muster.core.threads;

/**
 * The deployment's rules for threads.
 *
 * @param channelAbove the most members that a thread has while it is delivered by routes
 * @param textBytes the longest message, in UTF-8
 * @param webhookQueue how many notifications may wait for the webhook
 */
public record ThreadSettings(int channelAbove, int members, int textBytes, int webhookQueue) {}
