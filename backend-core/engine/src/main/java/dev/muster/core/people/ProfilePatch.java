package dev.muster.core.people;

import dev.muster.core.model.Ids;
import dev.muster.core.model.SchemaName;
import org.jspecify.annotations.Nullable;

/** A change to a profile. A null field stays as it is; an empty name or avatar removes it. */
@SchemaName("ProfilePatch")
public record ProfilePatch(
        @Nullable String name,
        @Nullable String avatar,
        @Nullable Boolean hideLastSeen,
        @Nullable Boolean invisible) {
    private static final int MAX_NAME = 256;
    private static final int MAX_AVATAR = 2048;

    public ProfilePatch {
        Ids.checkText("name", name, MAX_NAME);
        Ids.checkText("avatar", avatar, MAX_AVATAR);
    }

    public Profile applyTo(Profile old) {
        return new Profile(
                text(name, old.name()),
                text(avatar, old.avatar()),
                hideLastSeen == null ? old.hideLastSeen() : hideLastSeen,
                invisible == null ? old.invisible() : invisible);
    }

    private static @Nullable String text(@Nullable String changed, @Nullable String old) {
        return changed == null ? old : changed.isEmpty() ? null : changed;
    }
}
