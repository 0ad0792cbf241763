package dev.muster.core.api;

import dev.muster.core.auth.Identity;
import dev.muster.core.auth.Role;
import dev.muster.core.model.Refusal;
import org.jspecify.annotations.Nullable;

/** Who may call an endpoint. */
enum Access {
    ANYONE("anyone, with no token"),
    USER("any user"),
    USER_OR_SERVICE("any user, or the service role"),
    /** The user whom the path's {@code id} names. */
    SELF_OR_SERVICE("the user themselves, or the service role"),
    /** A user, for themselves. It is the only kind of endpoint that takes a token with {@code scope: track}. */
    TRACKER("a user, with any scope"),
    SERVICE("the service role"),
    SUPPORT("the support and operator roles"),
    OPERATOR("the operator role");

    private final String words;

    Access(String words) {
        this.words = words;
    }

    String words() {
        return words;
    }

    void check(Identity caller, @Nullable String pathId) {
        Role role = caller instanceof Identity.Staff staff ? staff.role() : null;
        boolean allowed = switch (this) {
            case ANYONE -> true;
            case USER -> caller instanceof Identity.User;
            case USER_OR_SERVICE -> role == Role.SERVICE || caller instanceof Identity.User;
            case SELF_OR_SERVICE ->
                role == Role.SERVICE
                        || (caller instanceof Identity.User user
                                && user.id().value().equals(pathId));
            case TRACKER -> caller instanceof Identity.Bearer;
            case SERVICE -> role == Role.SERVICE;
            case SUPPORT -> role == Role.SUPPORT || role == Role.OPERATOR;
            case OPERATOR -> role == Role.OPERATOR;
        };
        if (!allowed) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "This is only for " + words + ".");
        }
    }
}
