package dev.jetblast.internal.cpu.copy;

import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.MappingLoop;
import dev.jetblast.internal.cpu.kernel.Registers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappingRegistersTest {
  @ParameterizedTest
  @ValueSource(classes = {CopyLoop.class, MappingLoop.class, MirrorLoop.class})
  void randomVariantsFitAndHaveKeysOfTheirOwn(Class<?> source) throws Exception {
    Registers.assertVariantsFit(source, _ -> true);
  }
}
