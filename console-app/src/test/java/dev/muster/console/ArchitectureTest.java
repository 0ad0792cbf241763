package dev.muster.console;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.muster.console.action.ReadOnlyLock;
import dev.muster.console.data.OpenDeployment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.muster");

    @Test
    void theThreeLibrariesDoNotKnowEachOtherOrTheConsole() {
        for (String module : List.of("core", "maps", "styles")) {
            String[] others = Stream.of("core", "maps", "styles", "console")
                    .filter(other -> !other.equals(module))
                    .map(other -> "dev.muster." + other + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("dev.muster." + module + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(others)
                    .check(ALL);
        }
    }

    @Test
    void onlyMapsUsesGeoToolsAndTheCoreUsesNoJavaFx() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.muster.maps")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.geotools..")
                .check(ALL);
        noClasses()
                .that()
                .resideInAPackage("dev.muster.core..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(ALL);
    }

    @Test
    void outsideConnectTheConsoleSeesTheEngineOnlyThroughOps() {
        Stream<String> seen = ALL.stream()
                .filter(type -> type.getPackageName().matches("dev\\.muster\\.console\\.(?!connect).*"))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                .filter(type -> !isPartOfAView(type))
                .map(JavaClass::getPackageName);
        assertThat(seen.filter(name -> name.startsWith("dev.muster.core."))
                        .map(name -> name.substring("dev.muster.core.".length())))
                .containsOnly("ops", "drills", "model", "text", "loop");
    }

    /** The values that features define, and that the views in {@code ops} hold or return. */
    private static boolean isPartOfAView(JavaClass type) {
        return type.getName()
                .matches(
                        "dev\\.muster\\.core\\.(auth\\.Role|geo\\.Box|archive\\.Event|fleet\\.DrainProgress|repair\\.Finding|report\\.Vitals\\$UserCount|telemetry\\.Harm|riders\\.(Shifts|DroppedReport)|erasure\\.UserDataSite\\$Store|nearby\\.cells\\.(Cell(Load|Mode|Policy)|Peak|Pin)|repair\\.sweep\\.Sweep(Change|Plan|Report|Run))(\\$.*)?");
    }

    @Test
    void onlyTheReadOnlyLockAsksForTheOperator() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(ReadOnlyLock.class)
                .should()
                .callMethod(OpenDeployment.class, "operator")
                .check(ALL);
    }

    @Test
    void viewModelsTouchNoControlAndScreensDoNotKnowEachOther() {
        noClasses()
                .that()
                .haveNameMatching(".*ViewModel.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx.scene..")
                .check(ALL);
        slices().matching("dev.muster.console.screen.(*)")
                .should()
                .notDependOnEachOther()
                .check(ALL);
        slices().matching("dev.muster.console.(*)..").should().beFreeOfCycles().check(ALL);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(ALL.stream().map(type -> type.getPackage()).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }
}
