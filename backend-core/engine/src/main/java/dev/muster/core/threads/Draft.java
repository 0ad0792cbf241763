package dev.muster.core.threads;

import dev.muster.core.model.UserId;

/**
 * A message that has no sequence number yet.
 *
 * @param key a hash of the sender and their {@code clientId}, by which a repeat is recognised
 */
public record Draft(String key, UserId from, String text) {
    @Override
    public String toString() {
        return "Draft[" + key + "]";
    }
}
