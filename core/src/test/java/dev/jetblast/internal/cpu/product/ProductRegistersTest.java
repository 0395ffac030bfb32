package dev.jetblast.internal.cpu.product;

import static dev.jetblast.internal.cpu.kernel.Registers.assertFits;

import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.operation.Precision;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProductRegistersTest {
  @Test
  void theLoopsOfThinAndTinyProductsFit() {
    var style =
        new Multiplication.Style(Precision.F32, false, false, Scale.REAL, Scale.REAL, Stored.ALL);
    for (Precision type : List.of(Precision.F32, Precision.F64, Precision.C32, Precision.C64)) {
      Scale factor = type.isComplex() ? Scale.COMPLEX : Scale.REAL;
      var general =
          new Multiplication.Style(type, type.isComplex(), false, factor, factor, Stored.ALL);
      assertFits(new DotProductLoop(general, type, 2 / type.components(), 0));
      for (int rows = 2; rows * type.bytes() <= 24; rows++) {
        assertFits(new TransposedProductLoop(general, rows, false));
      }
    }
    assertFits(new FewRowsLoop(style, 3, true));
    assertFits(new FewRowsLoop(style, 4, false));
    assertFits(new TinyProductLoop(style, 2, 2, 2, true, false));
  }
}
