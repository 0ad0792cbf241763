package dev.muster.core.people;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;

/** Two users who are each other's friends. */
public record Friendship(UserId one, UserId other) {
    public Friendship {
        if (one.equals(other)) {
            throw Refusal.badInput("A user cannot be their own friend.");
        }
    }
}
