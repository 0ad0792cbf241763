package dev.muster.core.people;

import dev.muster.core.model.Ids;
import dev.muster.core.model.SchemaName;
import org.jspecify.annotations.Nullable;

/** A change to a profile. A null field stays as it is; an empty name, avatar or status removes it. */
@SchemaName("ProfilePatch")
public record ProfilePatch(
        @Nullable String name,
        @Nullable String avatar,
        @Nullable Boolean hideLastSeen,
        @Nullable Boolean invisible,
        @Nullable String status) {
    private static final int MAX_NAME = 256;
    private static final int MAX_AVATAR = 2048;
    private static final int MAX_STATUS = 100;

    public ProfilePatch {
        Ids.checkText("name", name, MAX_NAME);
        Ids.checkText("avatar", avatar, MAX_AVATAR);
        Ids.checkText("status", status, MAX_STATUS);
    }

    /** A patch that leaves the status as it is. */
    public ProfilePatch(
            @Nullable String name,
            @Nullable String avatar,
            @Nullable Boolean hideLastSeen,
            @Nullable Boolean invisible) {
        this(name, avatar, hideLastSeen, invisible, null);
    }

    public Profile applyTo(Profile old) {
        return new Profile(
                text(name, old.name()),
                text(avatar, old.avatar()),
                hideLastSeen == null ? old.hideLastSeen() : hideLastSeen,
                invisible == null ? old.invisible() : invisible,
                text(status, old.status()));
    }

    private static @Nullable String text(@Nullable String changed, @Nullable String old) {
        return changed == null ? old : changed.isEmpty() ? null : changed;
    }
}
