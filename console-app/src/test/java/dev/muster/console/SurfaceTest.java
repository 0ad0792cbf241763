package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.typesafe.config.ConfigFactory;
import dev.muster.core.cli.Muster;
import dev.muster.core.client.MusterApi;
import dev.muster.core.embed.EmbeddedNode;
import dev.muster.core.node.Settings;
import dev.muster.core.text.Json;
import dev.muster.core.text.Resources;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Checks the public API against {@code surface.txt}, which lists what other programs may rely on. A release may add
 * lines to that file, but never change or remove one.
 */
class SurfaceTest {
    private static final String[] PUBLIC_PACKAGES = {"dev.muster.core.embed", "dev.muster.core.client"};

    @Test
    void surfaceIsAsReleased(@TempDir Path data) throws IOException {
        List<String> surface;
        try (EmbeddedNode node = EmbeddedNode.builder(data).ports(0, 0).start()) {
            MusterApi api = new MusterApi(node.api(), () -> "none");
            surface = Stream.of(
                            java(),
                            flags(Muster.commandLine(Map.of(), new ConsoleCommand())),
                            settings(),
                            api.call("GET", "/metrics", null)
                                    .join()
                                    .lines()
                                    .filter(line -> line.startsWith("# TYPE muster"))
                                    .map(line -> line.replace("# TYPE", "metric")),
                            fields(Json.read(
                                    api.call("GET", "/openapi.json", null).join(), JsonNode.class)))
                    .flatMap(lines -> lines)
                    .sorted()
                    .toList();
        }
        Files.write(Path.of("target", "surface.txt"), surface);

        assertThat(surface)
                .as("target/surface.txt")
                .containsExactlyInAnyOrderElementsOf(
                        Resources.text(SurfaceTest.class, "surface.txt").lines().toList());
    }

    @Test
    void publicSignaturesNameNothingInternal() {
        assertThat(java())
                .isNotEmpty()
                .noneMatch(line -> line.contains("dev.muster") || line.matches(".*\\b(com|org|io)\\..*"));
    }

    private static Stream<String> java() {
        return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages(PUBLIC_PACKAGES).stream()
                        .<Class<?>>map(type -> type.reflect())
                        .filter(type -> Modifier.isPublic(type.getModifiers()))
                        .flatMap(type -> Stream.concat(
                                Arrays.stream(type.getDeclaredConstructors()),
                                Arrays.stream(type.getDeclaredMethods())))
                        .filter(member -> Modifier.isPublic(member.getModifiers())
                                && !Set.of("equals", "hashCode", "toString").contains(member.getName()))
                        .map(Executable::toGenericString)
                        .map(signature -> signature
                                .replaceAll("java(\\.[a-z]+)+\\.|dev\\.muster\\.core\\.(?=embed|client)", "")
                                .replace("public", "java"));
    }

    private static Stream<String> flags(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        return Stream.concat(
                Stream.of("command " + spec.qualifiedName())
                        .flatMap(name -> Stream.concat(
                                Stream.of(name),
                                spec.options().stream()
                                        .filter(option -> !option.inherited())
                                        .map(option -> name + " " + option.longestName()))),
                command.getSubcommands().values().stream().flatMap(SurfaceTest::flags));
    }

    private static Stream<String> settings() {
        return ConfigFactory.parseResources(Settings.class, "defaults.conf").entrySet().stream()
                .map(entry -> "setting " + entry.getKey());
    }

    /** A schema's fields are listed under its alias too. A field's type goes by its alias, which is its first name. */
    private static Stream<String> fields(JsonNode openApi) {
        JsonNode schemas = openApi.at("/components/schemas");
        Map<String, String> aliases = schemas.propertyStream()
                .filter(schema -> schema.getValue().has("$ref"))
                .collect(Collectors.toMap(schema -> target(schema.getValue()), Map.Entry::getKey));
        return schemas.propertyStream()
                .flatMap(schema -> (schema.getValue().has("$ref")
                                ? schemas.get(target(schema.getValue()))
                                : schema.getValue())
                        .path("properties")
                        .propertyStream()
                        .map(field -> "field " + schema.getKey() + "." + field.getKey() + " "
                                + field.getValue()
                                        .path("type")
                                        .asText(aliases.getOrDefault(
                                                target(field.getValue()), target(field.getValue())))));
    }

    private static String target(JsonNode reference) {
        return reference.path("$ref").asText().replaceAll(".*/", "");
    }
}
