package dev.muster.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.text.Resources;
import io.lettuce.core.codec.Base16;
import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * An atomic step: one Lua file, after the files that it builds on.
 *
 * @param readOnly sent as {@code EVAL_RO}, which the server refuses to let write
 */
record Script(String text, String digest, boolean readOnly) {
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
        return new Script(text, Base16.digest(text.getBytes(UTF_8)), readOnly);
    }
}
