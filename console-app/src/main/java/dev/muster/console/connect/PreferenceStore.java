package dev.muster.console.connect;

import dev.muster.console.data.TileSetting;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the window's size, the time zone and the street tiles from one run to the next, in one JSON file. Its methods block. */
public record PreferenceStore(Path file) {
    private static final Logger LOG = LoggerFactory.getLogger(PreferenceStore.class);

    /** Each is null until the user has chosen it. */
    public record Preferences(
            @Nullable WindowSize window,
            @Nullable ZoneId zone,
            @Nullable TileSetting tiles) {
        public static final Preferences NONE = new Preferences(null, null, null);
    }

    /** {@code width} and {@code height} are those of the window's content while it is not maximized. */
    public record WindowSize(double width, double height, boolean maximized) {}

    public static PreferenceStore beside(ProfileStore profiles) {
        return new PreferenceStore(profiles.file().resolveSibling("preferences.json"));
    }

    /** A file that cannot be read counts as none, because no preference is worth a console that does not open. */
    public Preferences read() {
        try {
            return Json.read(Files.readAllBytes(file), Preferences.class);
        } catch (NoSuchFileException none) {
            return Preferences.NONE;
        } catch (IOException | Refusal e) {
            LOG.warn("The preferences in {} are ignored. {}", file, e.getMessage());
            return Preferences.NONE;
        }
    }

    public void saveWindow(WindowSize window) {
        Preferences before = read();
        write(new Preferences(window, before.zone(), before.tiles()));
    }

    public void saveZone(ZoneId zone) {
        Preferences before = read();
        write(new Preferences(before.window(), zone, before.tiles()));
    }

    /** These are the tiles of deployments that have no profile. */
    public void saveTiles(@Nullable TileSetting tiles) {
        Preferences before = read();
        write(new Preferences(before.window(), before.zone(), tiles));
    }

    private void write(Preferences preferences) {
        try {
            Path temporary = Files.createTempFile(
                    Files.createDirectories(file.toAbsolutePath().getParent()), "preferences", null);
            Files.move(Files.writeString(temporary, Json.write(preferences)), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("The preferences are not saved in {}. {}", file, e.getMessage());
        }
    }
}
