package dev.muster.core.nearby;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The friends in a viewer's range, and the nearest of them that the viewer's connections have been shown. */
@LoopConfined
final class NearbyList {
    private final Map<UserId, VisibleFriend> inRange = new LinkedHashMap<>();
    private final Map<UserId, VisibleFriend> shown = new LinkedHashMap<>();
    private final Set<UserId> touched = new LinkedHashSet<>();

    /** The last friend on a full list. A friend who is farther away, and was before, cannot change the list. */
    private @Nullable VisibleFriend farthest;

    /**
     * Records where a friend is now, or that they are out of range. True if this is the first change since
     * {@link #takeChanges}.
     */
    boolean set(UserId friend, Optional<VisibleFriend> near) {
        VisibleFriend before = near.isPresent() ? inRange.put(friend, near.get()) : inRange.remove(friend);
        VisibleFriend last = farthest;
        boolean matters = last == null
                || shown.containsKey(friend)
                || near.filter(now -> VisibleFriend.NEAREST_FIRST.compare(now, last) < 0)
                        .isPresent();
        return matters && !Objects.equals(before, near.orElse(null)) && touched.add(friend) && touched.size() == 1;
    }

    boolean isInRange(UserId friend) {
        return inRange.containsKey(friend);
    }

    /** Some of the list, for a connection that has just joined. */
    NearbyUpdate only(Predicate<UserId> wanted) {
        return new NearbyUpdate(
                shown.values().stream()
                        .filter(near -> wanted.test(near.user()))
                        .sorted(VisibleFriend.NEAREST_FIRST)
                        .toList(),
                List.of());
    }

    NearbyUpdate takeChanges() {
        Map<UserId, VisibleFriend> wanted = inRange;
        farthest = null;
        // When the list is full, one friend's move can push another off it or pull another on.
        if (Math.max(inRange.size(), shown.size()) >= NearbySettings.MAX_SHOWN) {
            wanted = inRange.values().stream()
                    .sorted(VisibleFriend.NEAREST_FIRST)
                    .limit(NearbySettings.MAX_SHOWN)
                    .collect(Collectors.toMap(
                            VisibleFriend::user, near -> near, (one, other) -> one, LinkedHashMap::new));
            touched.addAll(shown.keySet());
            touched.addAll(wanted.keySet());
            farthest = wanted.size() < NearbySettings.MAX_SHOWN
                    ? null
                    : Collections.max(wanted.values(), VisibleFriend.NEAREST_FIRST);
        }
        List<VisibleFriend> changed = new ArrayList<>();
        List<UserId> gone = new ArrayList<>();
        for (UserId friend : touched) {
            VisibleFriend near = wanted.get(friend);
            if (near == null && shown.remove(friend) != null) {
                gone.add(friend);
            } else if (near != null && !near.equals(shown.put(friend, near))) {
                changed.add(near);
            }
        }
        touched.clear();
        changed.sort(VisibleFriend.NEAREST_FIRST);
        return new NearbyUpdate(changed, gone);
    }
}
