package dev.muster.core.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message of a thread.
 *
 * @param seq its number in the thread, from 1 and with no gaps
 * @param from the sender; null, with an empty text, once the message has been deleted or its sender erased
 */
public record ChatMessage(String thread, long seq, @Nullable String from, String text, Instant at) {}
