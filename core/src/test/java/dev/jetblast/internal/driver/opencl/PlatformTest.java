package dev.jetblast.internal.driver.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          OpenCL 3.0 PoCL 3.1+debian  Linux, None+Asserts, RELOC, SPIR, LLVM 15.0.6 | 2 | false
          OpenCL 3.0 PoCL 5.0  Linux, Release, RELOC, SPIR, SPIR-V, LLVM 15.0.7     | 2 | true
          OpenCL 3.0 PoCL 6.0  Linux, Release, RELOC, SPIR-V, LLVM 15.0.7           | 0 | true
          OpenCL 3.0 PoCL 7.1  Linux, Release, RELOC, SPIR-V, LLVM 19.1.7           | 0 | false
          OpenCL 3.0 PoCL 15.0                                                      | 0 | false
          OpenCL 3.0 CUDA 13.0                                                      | 0 | false
          """)
  void onlyTheFaultyVersionsAreWorkedAround(String version, int axis, boolean losesValues) {
    Platform platform = new Platform("", version);
    assertThat(platform.groupAxis()).isEqualTo(axis);
    assertThat(platform.losesValuesAtBarriers()).isEqualTo(losesValues);
  }
}
