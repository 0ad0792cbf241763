package dev.muster.core.nearby;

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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The friends in a viewer's range, and the nearest of them that the viewer's connections have been shown. */
final class NearbyList {
    private final Map<UserId, Near> inRange = new LinkedHashMap<>();
    private final Map<UserId, Near> shown = new LinkedHashMap<>();
    private final Set<UserId> touched = new LinkedHashSet<>();

    /** The last on a full list. A friend who is beyond them, and was before, changes nothing. */
    private @Nullable Near farthest;

    /** Records where a friend is now, if they are in range. True if that is the first change since the last were taken. */
    boolean set(UserId friend, Optional<Near> near) {
        Near before = near.isPresent() ? inRange.put(friend, near.get()) : inRange.remove(friend);
        Near last = farthest;
        boolean matters = last == null
                || shown.containsKey(friend)
                || near.filter(now -> Near.NEAREST_FIRST.compare(now, last) < 0).isPresent();
        return matters && !Objects.equals(before, near.orElse(null)) && touched.add(friend) && touched.size() == 1;
    }

    /** The whole list, for a connection that has just joined. */
    NearbyUpdate whole() {
        return new NearbyUpdate(
                shown.values().stream().sorted(Near.NEAREST_FIRST).toList(), List.of());
    }

    NearbyUpdate takeChanges() {
        Map<UserId, Near> wanted = inRange;
        farthest = null;
        // Only a full list can have a change to one friend push another off it, or pull another on.
        if (Math.max(inRange.size(), shown.size()) >= NearbySettings.MAX_SHOWN) {
            wanted = inRange.values().stream()
                    .sorted(Near.NEAREST_FIRST)
                    .limit(NearbySettings.MAX_SHOWN)
                    .collect(Collectors.toMap(Near::user, near -> near, (one, other) -> one, LinkedHashMap::new));
            touched.addAll(shown.keySet());
            touched.addAll(wanted.keySet());
            farthest = wanted.size() < NearbySettings.MAX_SHOWN
                    ? null
                    : Collections.max(wanted.values(), Near.NEAREST_FIRST);
        }
        List<Near> changed = new ArrayList<>();
        List<UserId> gone = new ArrayList<>();
        for (UserId friend : touched) {
            Near near = wanted.get(friend);
            if (near == null && shown.remove(friend) != null) {
                gone.add(friend);
            } else if (near != null && !near.equals(shown.put(friend, near))) {
                changed.add(near);
            }
        }
        touched.clear();
        changed.sort(Near.NEAREST_FIRST);
        return new NearbyUpdate(changed, gone);
    }
}
