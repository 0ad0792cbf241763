package dev.muster.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.muster.core.loop.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.muster.core");

    /** From the top. A package imports only from the rows below its own. */
    private static final List<List<String>> ROWS = List.of(
            List.of("cli", "embed"),
            List.of("bench"),
            List.of("replay"),
            List.of("sim"),
            List.of("local", "drills"),
            List.of("node"),
            List.of("socket", "api", "remote", "store"),
            List.of("gateway", "ops"),
            List.of("repair", "imports"),
            List.of("presence", "nearby", "riders", "threads"),
            List.of("people", "fleet"),
            List.of("bus", "geo"),
            List.of("telemetry"),
            List.of("model", "client"));

    @Test
    void packagesImportOnlyFromRowsBelow() {
        for (int row = 0; row < ROWS.size(); row++) {
            for (String name : ROWS.get(row)) {
                Stream<String> notBelow =
                        ROWS.subList(0, row + 1).stream().flatMap(List::stream).filter(other -> !other.equals(name));
                noClasses()
                        .that()
                        .resideInAnyPackage(patterns(Stream.of(name)))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(patterns(notBelow))
                        .check(CORE);
            }
        }
    }

    @Test
    void everyPackageHasARow() {
        classes()
                .should()
                .resideInAnyPackage(patterns(ROWS.stream().flatMap(List::stream)))
                .check(CORE);
    }

    @Test
    void storesDoNotKnowEachOther() {
        slices().matching("dev.muster.core.store.(*)")
                .should()
                .notDependOnEachOther()
                .check(CORE);
    }

    @Test
    void featuresAreGivenTheirTime() {
        noClasses()
                .that()
                .resideInAnyPackage(patterns(Stream.of(
                        "gateway",
                        "ops",
                        "repair",
                        "presence",
                        "nearby",
                        "riders",
                        "threads",
                        "people",
                        "fleet",
                        "bus")))
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Clock.class, "system")
                .check(CORE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CORE.stream().map(type -> type.getPackage()).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }

    private static String[] patterns(Stream<String> names) {
        return names.map(name -> "dev.muster.core." + name + "..").toArray(String[]::new);
    }
}
