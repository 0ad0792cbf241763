package dev.muster.console.connect;

import static java.util.Objects.requireNonNull;

import dev.muster.console.text.PathInput;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.WireEnum;
import dev.muster.core.text.InputFile;
import dev.muster.core.text.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where to get a password. A profile stores this instead of the password itself.
 *
 * @param name the name of the environment variable or the file; not used for a prompt
 */
public record PasswordSource(From from, @Nullable String name) {
    private static final int MAX_FILE_BYTES = 64 * 1024;

    public enum From implements WireEnum {
        PROMPT,
        VARIABLE,
        FILE
    }

    public PasswordSource {
        if (Json.required(from, "from") != From.PROMPT && (name == null || name.isBlank())) {
            throw Refusal.badInput("Name the " + from.word() + " that holds the password.");
        } else if (from == From.VARIABLE && !requireNonNull(name).matches("[A-Za-z_]\\w*")) {
            throw Refusal.badInput("Give the variable's name, not what it holds.");
        }
    }

    String read(Map<String, String> environment) {
        String where = requireNonNull(name);
        if (from == From.VARIABLE) {
            return Optional.ofNullable(environment.get(where))
                    .orElseThrow(() ->
                            Refusal.badInput("The variable " + where + ", which should hold a password, is not set."));
        }
        try {
            return InputFile.text(PathInput.parse(where), MAX_FILE_BYTES).replaceFirst("\\R+\\z", "");
        } catch (IOException e) {
            throw Refusal.badInput("The file " + where + ", which should hold a password, cannot be read.");
        }
    }
}
