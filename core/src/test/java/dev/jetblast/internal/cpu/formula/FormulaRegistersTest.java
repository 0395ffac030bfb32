package dev.jetblast.internal.cpu.formula;

import static dev.jetblast.internal.cpu.kernel.Registers.assertFits;

import dev.jetblast.internal.cpu.kernel.Registers;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaRegistersTest {
  @ParameterizedTest
  @ValueSource(classes = {ReduceLoop.class, SoftmaxLoop.class})
  void randomVariantsFitAndHaveKeysOfTheirOwn(Class<?> source) throws Exception {
    Registers.assertVariantsFit(source, _ -> true);
  }

  @Test
  void eachFunctionAndEachMethodOfReducingLinesFits() {
    for (Precision type : List.of(Precision.F32, Precision.F64)) {
      Arrays.stream(Operator.values())
          .filter(Operator::isTranscendental)
          .forEach(function -> assertFits(new FunctionLoop(function, type)));
      for (Reduce.Kind kind : Reduce.Kind.values()) {
        for (LineLoop.Method method : LineLoop.Method.values()) {
          int size = method == LineLoop.Method.PACKED ? 2 : 8;
          assertFits(new LineLoop(kind, type, type, type, !kind.findsIndex(), method, size));
        }
      }
    }
  }
}
