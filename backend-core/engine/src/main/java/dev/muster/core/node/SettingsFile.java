package dev.muster.core.node;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.InputFile;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the file that {@code --config} names. */
final class SettingsFile {
    private static final int MAX_BYTES = 1024 * 1024;
    private static final Pattern KEY_ALONE = Pattern.compile("([\\w.-]++)\\s*+[=:]\\s*+(#.*|//.*)?");
    private static final Pattern KEY_OR_CLOSING_BRACE = Pattern.compile("[\\w.-]++\\s*+[=:{]|}");

    /** Finds an included file beside the including one, which the parser cannot do once it is given text. */
    private record Includer(Path file, @Nullable ConfigIncluder standard) implements ConfigIncluder {
        @Override
        public ConfigIncluder withFallback(ConfigIncluder fallback) {
            return standard == null ? new Includer(file, fallback) : this;
        }

        @Override
        public ConfigObject include(ConfigIncludeContext context, String name) {
            if (name.matches("(?i)(file|https?|jar):.*")) {
                return requireNonNull(standard).include(context, name);
            }
            return ConfigFactory.parseFileAnySyntax(
                            file.resolveSibling(name).toFile(),
                            ConfigParseOptions.defaults()
                                    .setAllowMissing(context.parseOptions().getAllowMissing()))
                    .root();
        }
    }

    private SettingsFile() {}

    static Config read(Path file) {
        try {
            // HOCON ends a line only at LF. With CR alone, a comment would hide the rest of the file.
            String text = InputFile.text(file, MAX_BYTES).replaceAll("\r(?!\n)", "\n");
            return parse(file, text).resolve();
        } catch (InputFile.TooLarge e) {
            throw Refusal.badInput(file + " is over 1 MiB, so it is not a settings file.");
        } catch (NoSuchFileException e) {
            throw Refusal.badInput("There is no settings file " + file + ".");
        } catch (CharacterCodingException e) {
            throw Refusal.badInput(file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException | ConfigException | InvalidPathException e) {
            throw Refusal.badInput("Cannot read the settings in " + file + ": " + e.getMessage());
        }
    }

    private static Config parse(Path file, String text) {
        ConfigParseOptions options = ConfigParseOptions.defaults()
                .setSyntax(ConfigSyntax.CONF)
                .setOriginDescription(file.toString())
                .setIncluder(new Includer(file, null));
        try {
            return ConfigFactory.parseString(text, options);
        } catch (ConfigException.Parse e) {
            refuseMissingValue(file, text.lines().map(String::strip).toList());
            throw e;
        }
    }

    /** HOCON looks for a missing value on the following lines, and so its own error blames one of those. */
    private static void refuseMissingValue(Path file, List<String> lines) {
        for (int i = 0; i < lines.size(); i++) {
            Matcher bare = KEY_ALONE.matcher(lines.get(i));
            if (bare.matches() && !startsWithValue(lines.subList(i + 1, lines.size()))) {
                throw Refusal.badInput("Cannot read the settings in " + file + ": line " + (i + 1) + " gives "
                        + bare.group(1) + " no value. Give it one, or remove the line.");
            }
        }
    }

    private static boolean startsWithValue(List<String> lines) {
        return lines.stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#") && !line.startsWith("//"))
                .findFirst()
                .filter(line -> !KEY_OR_CLOSING_BRACE.matcher(line).lookingAt())
                .isPresent();
    }
}
