package dev.muster.console.connect;

import dev.dirs.ProjectDirectories;
import dev.muster.console.data.StreetTiles;
import dev.muster.console.data.TileSetting;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the street tiles in the open profile, or in the preferences if the deployment was opened without one. */
public record TileSettingStore(
        ProfileStore profiles, @Nullable SavedProfile profile) implements StreetTiles.Store {
    /** Returns the folder for downloaded tiles, such as {@code ~/.cache/muster/tiles}. */
    public static Path cacheFolder() {
        return Path.of(ProjectDirectories.from("dev", "Muster", "Muster").cacheDir, "tiles");
    }

    @Override
    public Optional<TileSetting> read() {
        return Optional.ofNullable(
                profile == null ? PreferenceStore.beside(profiles).read().tiles() : profile.tiles());
    }

    @Override
    public void write(@Nullable TileSetting setting) {
        if (profile == null) {
            PreferenceStore.beside(profiles).saveTiles(setting);
        } else {
            profiles.rememberTiles(profile, setting);
        }
    }
}
