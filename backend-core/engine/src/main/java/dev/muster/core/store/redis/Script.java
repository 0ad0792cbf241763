package dev.muster.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.text.Resources;
import io.lettuce.core.codec.Base16;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * An atomic step: one Lua file, after the files that it builds on.
 *
 * @param readOnly sent as {@code EVAL_RO}, which the server refuses to let write
 * @param needsDevices whether it always touches the keys of all of a user's devices
 */
record Script(String text, String digest, boolean readOnly, boolean needsDevices) {

    /** Every script is a constant of a class that opening the store loads, so this is whole by the time it is read. */
    private static final Map<String, String> NAMES_BY_DIGEST = new ConcurrentHashMap<>();

    /** The name of the last file of the script that has this digest, if it is one of this version's. */
    static Optional<String> nameOf(String digest) {
        return Optional.ofNullable(NAMES_BY_DIGEST.get(digest.toLowerCase(Locale.ROOT)));
    }

    static Script writing(String... files) {
        return load(false, files);
    }

    static Script reading(String... files) {
        return load(true, files);
    }

    private static Script load(boolean readOnly, String... files) {
        String text = Arrays.stream(files)
                .map(file -> Resources.text(Script.class, "lua/" + file + ".lua"))
                .collect(Collectors.joining("\n"));
        String digest = Base16.digest(text.getBytes(UTF_8));
        NAMES_BY_DIGEST.put(digest, files[files.length - 1]);
        return new Script(text, digest, readOnly, List.of(files).contains("declared"));
    }
}
