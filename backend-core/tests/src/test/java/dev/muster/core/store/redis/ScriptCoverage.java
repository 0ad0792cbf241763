package dev.muster.core.store.redis;

import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.muster.core.testing.Checkout;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which Lua files a Redis server has run. The store never preloads a script, so the server knows only those it ran. */
public final class ScriptCoverage {
    private static final Path LUA = Checkout.ENGINE.resolve("resources/dev/muster/core/store/redis/lua");

    private ScriptCoverage() {}

    /** Returns, for the name of every Lua file, whether it is part of a script that has run. */
    public static Map<String, Boolean> of(RedisCommands<String, String> server) throws IOException {
        Stream<Script> settling = Stream.of(RedisLeases.MARKED, RedisLeases.UNMARKED)
                .flatMap(each -> Stream.of(each.take(), each.change(), each.release(), each.settle()));
        Stream<Script> constants = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackagesOf(Script.class).stream()
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> field.getRawType().isEquivalentTo(Script.class)
                                && field.getModifiers().contains(JavaModifier.STATIC))
                        .map(ScriptCoverage::constant);
        List<Script> ran = Stream.concat(constants, settling)
                .filter(script -> server.scriptExists(script.digest()).get(0))
                .toList();
        Map<String, Boolean> files = new TreeMap<>();
        try (Stream<Path> all = Files.list(LUA)) {
            for (Path file : all.toList()) {
                String text = Files.readString(file);
                files.put(
                        file.getFileName().toString(),
                        ran.stream().anyMatch(script -> script.text().contains(text)));
            }
        }
        return files;
    }

    private static Script constant(JavaField declared) {
        try {
            Field field = declared.reflect();
            field.setAccessible(true);
            return (Script) field.get(null);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
