package dev.jetblast;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class ViewsTest {
  @Test
  void aPartThatIsNotThereIsNamedAsTheCallerAskedForIt() {
    try (Blas blas = Device.of("cpu").open()) {
      var batch = blas.allocateBatch(F32, Layout.ROW_MAJOR, 2, 3, 4);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> batch.row(3))
          .withMessage("there is no row 3 in a 3x4 matrix");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> batch.item(1).column(-1))
          .withMessage("there is no column -1 in a 3x4 matrix");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> batch.item(1).row(2).slice(3, 2))
          .withMessage("a slice of 2 from 3 does not lie in a vector of 4");
    }
  }
}
