package dev.muster.core.nearby;

import dev.muster.core.model.UserId;
import java.util.List;

/** Changes to a viewer's list: friends who are new or have moved, and those who are no longer on it. */
public record NearbyUpdate(List<VisibleFriend> friends, List<UserId> gone) {
    boolean isEmpty() {
        return friends.isEmpty() && gone.isEmpty();
    }
}
