package dev.muster.core.auth;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a token keeps its Muster role. Safe to use from any thread. */
final class RoleClaim {
    static final String USUAL = "role";

    private static final Logger LOG = LoggerFactory.getLogger(RoleClaim.class);
    private static final String NONE = "none";
    private static final String LIST = "[]";

    private final String name;
    private final boolean isList;
    private final AtomicBoolean toldOfList = new AtomicBoolean();

    /**
     * The setting is {@code none} or a claim's name. Dots lead into nested objects, and a trailing {@code []} says that
     * the claim is a list.
     */
    RoleClaim(String setting) {
        isList = setting.endsWith(LIST);
        name = isList ? setting.substring(0, setting.length() - LIST.length()) : setting;
    }

    static RoleClaim of(TokenSettings.Provider provider) {
        String unlessSet = provider.discovered() ? NONE : USUAL;
        return new RoleClaim(provider.roleClaim().isEmpty() ? unlessSet : provider.roleClaim());
    }

    Optional<Role> in(Map<String, Object> claims) {
        Object value = name.equalsIgnoreCase(NONE) ? null : find(claims, name);
        if (!(value instanceof List<?> list)) {
            return value == null ? Optional.empty() : among(List.of(value));
        } else if (isList) {
            return among(list);
        } else if (!name.equals(USUAL) && among(list).isPresent() && !toldOfList.getAndSet(true)) {
            LOG.warn("A token's {} is a list, which gives no role unless tokens.role-claim is {}[].", name, name);
        }
        return Optional.empty();
    }

    private static Optional<Role> among(List<?> values) {
        return Stream.of(Role.OPERATOR, Role.SUPPORT, Role.SERVICE)
                .filter(role -> values.contains(role.word()))
                .findFirst();
    }

    /**
     * A claim's name may itself hold dots, as a URL does. So the path is split wherever the token really has an object.
     */
    private static @Nullable Object find(Map<?, ?> object, String path) {
        if (object.containsKey(path)) {
            return object.get(path);
        }
        return object.entrySet().stream()
                .filter(field -> field.getValue() instanceof Map && path.startsWith(field.getKey() + "."))
                .map(field -> find((Map<?, ?>) field.getValue(), path.substring((field.getKey() + ".").length())))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
