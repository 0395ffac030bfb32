package dev.jetblast.internal.cpu.vector;

import static dev.jetblast.internal.cpu.kernel.Registers.assertFits;

import dev.jetblast.internal.cpu.kernel.Registers;
import dev.jetblast.internal.operation.Precision;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorRegistersTest {
  @ParameterizedTest
  @ValueSource(classes = {MatVecLoop.class, RankLoop.class})
  void randomVariantsFitAndHaveKeysOfTheirOwn(Class<?> source) throws Exception {
    // Only a back end with masks gets ragged groups.
    Registers.assertVariantsFit(
        source,
        loop ->
            !(loop instanceof MatVecLoop product
                && product.ragged()
                && product.precision().isNarrow()));
  }

  @ParameterizedTest
  @EnumSource
  void theSmallCallsOfNetlibFit(SmallRealLoop.Kind kind) {
    assertFits(new SmallRealLoop(kind, Precision.F32));
    assertFits(new SmallRealLoop(kind, Precision.F64));
  }
}
