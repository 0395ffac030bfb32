package dev.jetblast.internal.cpu.solver;

import static dev.jetblast.internal.cpu.kernel.Registers.assertFits;

import dev.jetblast.internal.cpu.kernel.Registers;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Precision;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SolverRegistersTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        LuLoop.class,
        CholeskyLoop.class,
        GroupSolveLoop.class,
        SubstitutionLoop.class,
        TriangleLoop.class
      })
  void randomVariantsFitAndHaveKeysOfTheirOwn(Class<?> source) throws Exception {
    Registers.assertVariantsFit(source, _ -> true);
  }

  @Test
  void theLoopsOfReflectorsFit() {
    for (Precision type : List.of(Precision.F32, Precision.C64)) {
      assertFits(new HouseholderLoop(type));
      assertFits(new CondensationLoop(type, true));
      assertFits(new CondensationLoop(type, false));
      assertFits(new ReflectLoop(type, 2, true, true));
    }
  }

  @Test
  void everyStageOfEveryDecompositionFits() {
    for (Precision type : List.of(Precision.F32, Precision.C64)) {
      for (Method method : Method.values()) {
        boolean longest = method.findsSingularValues();
        for (int stage = 0; stage < Program.of(method, longest).stages().size(); stage++) {
          assertFits(new DecompositionLoop(type, method, longest, stage));
        }
      }
    }
    assertFits(new InterleaveLoop(Precision.F32, 8, true, true));
  }
}
