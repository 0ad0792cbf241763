package dev.muster.console.data;

import static java.util.Objects.requireNonNullElse;

import dev.muster.console.text.PathInput;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import dev.muster.maps.MbTilesFile;
import dev.muster.maps.StreetTileSource;
import dev.muster.maps.TileSource;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Where the map's street tiles come from, as a profile or the preferences keep it.
 *
 * @param source an XYZ address, in which {@code {key}} stands for the server's key, or the path of an MBTiles file
 * @param credit may be empty for a file that has its own
 */
public record TileSetting(String source, String credit) {
    /** The environment variable that holds the key. It is fixed, so that an imported profile cannot send out another. */
    public static final String KEY_VARIABLE = "MUSTER_TILE_KEY";

    public static final String HOW_TO_KEEP_A_KEY =
            "Write {key} in its place, and start the console with the key in the variable " + KEY_VARIABLE + ".";

    /** A user before the host, or a parameter named like a key. */
    private static final Pattern NAMED_KEY = Pattern.compile(
            "(?i)://[^/]*@|[?&]([^=&]*(key|token|secret|pass|sig|auth|app_?id)[^=&]*|(app_?)?code)=(?!\\{key}(&|$))");

    /** After the host, 12 letters and digits with a digit among them, or 24 letters. */
    private static final Pattern KEY_LIKE_TEXT =
            Pattern.compile("(?i)://[^/]*/.*((?=[a-z]*\\d)[a-z\\d]{12}|[a-z]{24})");

    public TileSetting {
        source = Json.required(source, "The tiles' source").strip();
        credit = requireNonNullElse(credit, "").strip();
    }

    /** Whether the address seems to hold a key, so that it must not be saved. */
    public boolean holdsKey() {
        // Beside {key}, a long name is more likely that of a map style.
        return namesServer()
                && (NAMED_KEY.matcher(source).find()
                        || (!source.contains("{key}")
                                && KEY_LIKE_TEXT.matcher(source).find()));
    }

    /** Blocks while it checks a file. It asks nothing of a server. */
    TileSource open(Map<String, String> environment, Path cache) {
        if (!namesServer()) {
            return new MbTilesFile(PathInput.parse(source), credit);
        }
        String key = environment.getOrDefault(KEY_VARIABLE, "");
        if (source.contains("{key}") && key.isEmpty()) {
            throw Refusal.badInput("The variable " + KEY_VARIABLE + ", which should hold the tiles' key, is not set.");
        }
        return new StreetTileSource(
                source.replace("{key}", URLEncoder.encode(key, StandardCharsets.UTF_8)), credit, cache);
    }

    private boolean namesServer() {
        return source.contains("://") || source.contains("{");
    }
}
