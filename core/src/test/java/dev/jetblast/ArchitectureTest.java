package dev.jetblast;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The model of the classes is large, so it lives only as long as these tests. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ArchitectureTest {
  private final JavaClasses classes =
      new ClassFileImporter()
          .importUrl(Blas.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void importsPointDown() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("api")
        .definedBy("dev.jetblast")
        .layer("devices")
        .definedBy("..internal.device..")
        .layer("routines")
        .definedBy("..internal.routine..")
        .layer("operations")
        .definedBy("..internal.operation..")
        .layer("cpu")
        .definedBy("..internal.cpu..")
        .layer("gpu")
        .definedBy("..internal.gpu")
        .layer("kernels")
        .definedBy("..internal.gpu.kernel..")
        .layer("driver")
        .definedBy("..internal.driver..")
        .layer("store")
        .definedBy("..internal.store..")
        .layer("trials")
        .definedBy("..internal.trial..")
        .layer("stand-ins")
        .definedBy("..internal.standin..")
        .layer("tuner")
        .definedBy("..internal.tuner..")
        .layer("tuning")
        .definedBy("dev.jetblast.tuning")
        .whereLayer("tuning")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("trials")
        .mayOnlyAccessLayers("api")
        .whereLayer("api")
        .mayOnlyBeAccessedByLayers("trials", "tuner", "tuning", "stand-ins")
        .whereLayer("stand-ins")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("routines")
        .mayOnlyAccessLayers("operations")
        .whereLayer("operations")
        .mayNotAccessAnyLayer()
        .whereLayer("cpu")
        .mayOnlyAccessLayers("operations", "store")
        .whereLayer("gpu")
        .mayOnlyAccessLayers("operations", "kernels", "driver", "store")
        .whereLayer("kernels")
        .mayOnlyAccessLayers("operations", "driver", "store")
        .whereLayer("driver")
        .mayOnlyAccessLayers("store")
        .whereLayer("store")
        .mayNotAccessAnyLayer()
        // Drivers throw the one exception that callers catch.
        .ignoreDependency(DescribedPredicate.alwaysTrue(), equivalentTo(DriverException.class))
        .check(classes);
  }

  @Test
  void packagesFormNoCircle() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(DescribedPredicate.alwaysTrue(), equivalentTo(DriverException.class))
        .check(classes);
  }

  @Test
  void theFolderOfTheApiHoldsOnlyPublicTypes() {
    assertThat(classes.getPackage("dev.jetblast").getClasses())
        .filteredOn(type -> type.isTopLevelClass() && !type.getName().endsWith("package-info"))
        .allMatch(type -> isPublic(type.reflect()));
  }

  @Test
  void onlyOneGuardedClassNamesTheVectorApi() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.portable\\.VectorConstants")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.incubator..")
        .check(classes);
  }

  /** Reflection, and the languages built on it, can call only what a public class declares. */
  @Test
  void eachMethodOfTheApiIsDeclaredByAPublicClass() {
    assertThat(
            classes.stream()
                .<Class<?>>map(JavaClass::reflect)
                .filter(type -> !type.getName().contains(".internal.") && isPublic(type))
                .flatMap(type -> Arrays.stream(type.getMethods())))
        .hasSizeGreaterThan(100)
        .allMatch(method -> isPublic(method.getDeclaringClass()));
  }

  private static boolean isPublic(Class<?> type) {
    return Modifier.isPublic(type.getModifiers());
  }
}
