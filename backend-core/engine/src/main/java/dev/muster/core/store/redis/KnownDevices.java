package dev.muster.core.store.redis;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.core.model.UserId;
import java.util.List;

/**
 * The devices that users were last found to have. A script must declare the keys of them all, and without this it would take
 * a round trip to learn them. It is only a hint: a wrong one costs that round trip. Thread-safe.
 */
final class KnownDevices {
    private static final int MAX_USERS = 200_000;

    /** No id can hold it. */
    private static final String SEPARATOR = "\t";

    /** The ids are joined, which takes half the memory of a list. */
    private final Cache<String, String> byUser =
            Caffeine.newBuilder().maximumSize(MAX_USERS).executor(Runnable::run).build();

    List<String> of(UserId user) {
        String devices = byUser.getIfPresent(user.value());
        return devices == null ? List.of() : List.of(devices.split(SEPARATOR, -1));
    }

    void put(UserId user, List<String> devices) {
        if (devices.isEmpty()) {
            byUser.invalidate(user.value());
        } else {
            byUser.put(user.value(), String.join(SEPARATOR, devices));
        }
    }
}
