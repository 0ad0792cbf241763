package dev.muster.core.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the users who are online or away. It may be short or empty although more follow.
 *
 * @param next the cursor of the following page; null after the last
 */
public record OnlinePage(List<Presence> users, @Nullable String next) {}
