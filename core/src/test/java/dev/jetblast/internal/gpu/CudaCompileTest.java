package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.C64;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Activation;
import dev.jetblast.Blas;
import dev.jetblast.Convolution;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Epilogue;
import dev.jetblast.F32Mode;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import dev.jetblast.internal.gpu.kernel.Family;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where there is nvcc but no GPU, at least every family must compile for Hopper. */
class CudaCompileTest {
  private static DeviceMatrix<ElementType> matrix(Blas blas, ElementType type, long side) {
    return blas.allocate(type, side * side).asColumnMajor(side, side);
  }

  private static void useEveryFamily(Blas blas) {
    blas.axpy(2, matrix(blas, BF16, 64).column(0), matrix(blas, BF16, 64).column(0));
    blas.nrm2(matrix(blas, C32, 64).row(0), matrix(blas, F32, 1).row(0));
    blas.gemv(
        1,
        matrix(blas, F16, 64).transposed(),
        matrix(blas, F16, 64).column(0),
        0,
        matrix(blas, F16, 64).row(0));
    blas.hemv(
        1,
        matrix(blas, C64, 1024).hermitian(LOWER),
        matrix(blas, C64, 1024).row(0),
        0,
        matrix(blas, C64, 1024).row(0));
    blas.her2(
        1,
        matrix(blas, C32, 64).row(0),
        matrix(blas, C32, 64).row(0),
        matrix(blas, C32, 64).hermitian(LOWER));
    blas.trsv(matrix(blas, F64, 64).triangular(LOWER), matrix(blas, F64, 64).row(0));
    blas.trsm(1, matrix(blas, F32, 64).triangular(LOWER), matrix(blas, F32, 64));
    blas.im2col(Convolution.of(1, 3, 3, 2, 2), matrix(blas, F32, 9).row(0), matrix(blas, F32, 4));
    blas.omatcopy(1, matrix(blas, F16, 64).transposed(), matrix(blas, F16, 64));
    blas.gemm(
        1,
        matrix(blas, BF16, 2048).block(0, 0, 8, 2048),
        matrix(blas, BF16, 2048),
        0,
        matrix(blas, BF16, 2048).block(0, 0, 8, 2048));
    blas.gemm(1, matrix(blas, C64, 128), matrix(blas, C64, 128), 0, matrix(blas, C64, 128));
    blas.gemm(1, matrix(blas, BF16, 1025), matrix(blas, BF16, 1025), 0, matrix(blas, BF16, 1025));
    blas.gemm(1, matrix(blas, F64, 513), matrix(blas, F64, 513), 0, matrix(blas, F64, 513));
    blas.softmax(matrix(blas, F16, 64), matrix(blas, F16, 64));
    useTheBatchFamilies(blas);
    useTheOptionsOfGemm(blas);
    for (ElementType type : List.of(F16, F32, F64)) {
      var batch = blas.allocate(type, 1 << 24).asBatch(COLUMN_MAJOR, 10_000, 12, 12);
      blas.gemm(
          1, batch, batch, 0, blas.allocate(type, 1 << 24).asBatch(COLUMN_MAJOR, 10_000, 12, 12));
      blas.gemm(1, matrix(blas, type, 2048), matrix(blas, type, 2048), 0, matrix(blas, type, 2048));
    }
  }

  private static void useTheOptionsOfGemm(Blas blas) {
    for (int side : new int[] {128, 2048}) {
      var a = blas.allocate(F32, (long) side * side).asColumnMajor(side, side);
      blas.gemm(
          1,
          a,
          a,
          0,
          blas.allocate(F32, (long) side * side).asColumnMajor(side, side),
          F32Mode.SPLIT);
    }
    var a = matrix(blas, F16, 2048);
    blas.gemm(
        1, a, a, 0, matrix(blas, F16, 2048), Epilogue.biasByRow(a.row(0)).then(Activation.GELU));
  }

  private static void useTheBatchFamilies(Blas blas) {
    int count = 10_000;
    var a = blas.allocate(F64, 1 << 20).asBatch(COLUMN_MAJOR, count, 6, 6);
    var b = blas.allocate(F64, 1 << 20).asBatch(COLUMN_MAJOR, count, 6, 2);
    var pivots = blas.allocateIndices(6L * count);
    blas.gemv(1, a, a.column(0), 0, b.column(0));
    blas.getrf(a, pivots, blas.allocateIndices(count));
    blas.getrs(a, pivots, b);
    blas.potrf(matrix(blas, C32, 100).triangular(LOWER), blas.allocateIndices(1));
    blas.gemm(1, blas.group(List.of(a.item(0)), List.of(a.item(1)), List.of(a.item(2))), 0);
  }

  /** A missing wait is a race so narrow that no run would show it. */
  @Test
  void everyKernelWaitsForThePreviousOne() {
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    try (Blas blas = driver.open()) {
      useEveryFamily(blas);
    }
    assertThat(driver.sources).hasSizeGreaterThan(20);
    for (String source : driver.sources) {
      String entry = source.substring(source.lastIndexOf(" run("));
      assertThat(entry).contains("\n  WAIT_FOR_PREVIOUS_KERNEL();\n");
      assertThat(entry.substring(entry.indexOf('{') + 1, entry.indexOf("WAIT_FOR_PREVIOUS_KERNEL")))
          .satisfiesAnyOf(
              before -> assertThat(before).isBlank(),
              // Hopper's GEMM first sets up its barriers.
              before -> assertThat(before.strip()).endsWith("synchronize_cluster();"));
    }
  }

  @Test
  void everyFamilyCompiles(@TempDir Path folder) throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry, "nvcc"))));
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    try (Blas blas = driver.open()) {
      useEveryFamily(blas);
    }
    assertThat(driver.launches.stream().map(Launch::file).distinct())
        .hasSameSizeAs(
            Family.ALL.stream()
                .map(Family::name)
                .distinct()
                .filter(name -> !name.equals("gemm-serial"))
                .toList());
    for (String source : driver.sources) {
      Files.writeString(folder.resolve("kernel.cu"), source);
      Process compiler =
          new ProcessBuilder(
                  "nvcc",
                  "-cubin",
                  "-gencode=arch=compute_90a,code=sm_90a",
                  "--fmad=false",
                  "kernel.cu")
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .start();
      String log = new String(compiler.getInputStream().readAllBytes(), UTF_8);
      assertThat(compiler.waitFor()).as(log).isZero();
    }
  }
}
