package dev.muster.core.threads;

import dev.muster.core.model.UserId;

/**
 * A message that has no number yet.
 *
 * @param key stands for the sender and their {@code clientId}, and holds neither
 */
public record Draft(String key, UserId from, String text) {
    @Override
    public String toString() {
        return "Draft[" + key + "]";
    }
}
