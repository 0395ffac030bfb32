package dev.jetblast.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Backend;
import dev.jetblast.Internals;
import dev.jetblast.conformance.Decomposer.Result;
import dev.jetblast.conformance.DecompositionTest.Case;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.store.Components;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds each way to run a decomposition against the general kernel, bit for bit. A slow compiler
 * gets one routine for each of three ways, which the seed picks, unless the run is a long one.
 */
class DecompositionKernelsTest {
  /** A family, what its configuration must say, and the size of the items. */
  record Way(String family, String setting, int rows, int columns) {}

  private static final String SMALL = "decompose-small";
  private static final String IN_REGISTERS = "inRegisters=true";

  /** At 81x2 and from 13 on, several lanes share the rows. At 22, the loop of a QR is rolled up. */
  private static final List<Way> WAYS =
      List.of(
          new Way(SMALL, IN_REGISTERS, 81, 2),
          new Way(SMALL, "groupThreads=32 lanes=4 ", 7, 7),
          new Way("decompose", "lanes=8", 11, 11),
          new Way(SMALL, IN_REGISTERS, 2, 2),
          new Way(SMALL, IN_REGISTERS, 3, 3),
          new Way(SMALL, IN_REGISTERS, 13, 13),
          new Way(SMALL, IN_REGISTERS, 22, 22),
          new Way(SMALL, "groupThreads=8 lanes=8 ", 14, 14));

  private static boolean runsAll(Target target) {
    return !target.compilesSlowly() || Boolean.getBoolean("jetblast.long");
  }

  /** A test for each way, so that their kernels, a second each, are compiled side by side. */
  static Stream<Arguments> ways() {
    return DecompositionTest.targets()
        .filter(target -> target.device().backend() != Backend.CPU)
        .flatMap(
            target ->
                WAYS.stream()
                    .limit(runsAll(target) ? WAYS.size() : 3)
                    .map(way -> Arguments.of(target, way)));
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("ways")
  void allGiveTheSameBits(Target target, Way way) {
    try (Rig rig = new Rig(target)) {
      DeviceTraits device = withTeams(Internals.gpu(rig.blas).context().driver().traits());
      var any = DecompositionTest.routines(new Decomposer(rig.blas, rig.type));
      var routines = way.rows == way.columns ? any : any.subList(0, DecompositionTest.OF_ANY_SHAPE);
      List<Dense> items = new ArrayList<>();
      while (items.size() < 70) {
        items.addAll(
            DecompositionTest.cases(rig, way.rows, way.columns, false).stream()
                .map(Case::input)
                .toList());
      }
      items.get(5).real()[1] = Double.NaN;
      // Each shuffle is two barriers there, so shared rows get the routine with the fewest.
      int picked =
          way.rows > way.columns
              ? 1
              : Math.floorMod(Rig.SEED + 6 + WAYS.indexOf(way), routines.size());
      for (var routine : runsAll(target) ? routines : List.of(routines.get(picked))) {
        Internals.select(rig.blas, selecting(new Way("decompose", "", 0, 0), device));
        List<Double[]> wanted = bits(routine, items);
        Internals.select(rig.blas, selecting(way, device));
        List<Double[]> found = bits(routine, items);
        for (int item = 0; item < items.size(); item++) {
          assertThat(found.get(item))
              .as("item %s of routine %s in %s", item, routines.indexOf(routine), way)
              .containsExactly(wanted.get(item));
        }
      }
    }
  }

  /** Only a GPU is offered teams in registers. PoCL 3 compiles them right, so it stands in. */
  private static DeviceTraits withTeams(DeviceTraits real) {
    return new DeviceTraits(
        real.language(),
        real.name(),
        real.vendor(),
        real.driverVersion(),
        real.gpu() || real.driverVersion().startsWith("3."),
        real.memoryBytes(),
        real.computeUnits(),
        real.computeCapability(),
        real.groupThreads(),
        real.sharedBytes(),
        real.mostGroups(),
        real.doubles(),
        real.largestAllocation(),
        real.watchdog());
  }

  private static List<Double[]> bits(
      Function<List<Dense>, List<Result>> routine, List<Dense> items) {
    return routine.apply(items).stream().map(DecompositionTest::bits).toList();
  }

  /**
   * Where no configuration has the setting, as for a type too large for registers, the last runs.
   */
  private static Selection selecting(Way way, DeviceTraits device) {
    return new Selection() {
      private boolean asking;

      @Override
      public boolean allows(String family) {
        asking = family.equals(way.family);
        return asking || !family.startsWith("decompose");
      }

      @Override
      public boolean alwaysSpecialises() {
        return true;
      }

      @Override
      public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
        if (!asking || way.setting.isEmpty()) {
          return Optional.empty();
        }
        List<C> legal = variant.configurations(device);
        return legal.stream()
            .filter(each -> Components.text(each).contains(way.setting))
            .findFirst()
            .or(() -> Optional.of(legal.getLast()));
      }
    };
  }
}
