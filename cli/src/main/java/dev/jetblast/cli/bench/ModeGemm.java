package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;

import dev.jetblast.DeviceMatrix;
import dev.jetblast.F32;
import dev.jetblast.F32Mode;
import dev.jetblast.cli.bench.Probes.Sum;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A square product in an opt-in mode, beside cuBLAS in TF32 for that mode and in F32 for the split.
 *
 * @param exponents each value is scaled by a random power of two within so many of 1
 */
record ModeGemm(F32Mode mode, long n, int exponents) {
  private static final int CUDA_R_32F = 0;
  private static final int CUBLAS_COMPUTE_32F_FAST_TF32 = 77;

  /** The rows and the columns whose crossings give the error. */
  private static final int SAMPLED_LINES = 32;

  Trial at(Site site) {
    SplittableRandom random = new SplittableRandom(3);
    var a = matrix(site, random);
    var b = matrix(site, random);
    var c = site.kept(site.blas.allocate(F32, n * n)).asColumnMajor(n, n);
    Probes probes = new Probes(F32);
    probes.measure(
        () -> error(a, b, c), mode == F32Mode.TF32 ? 0x1p-10 : Math.sqrt((double) n) * 0x1p-24);
    return new Trial(probes, () -> site.blas.gemm(1, a, b, 0, c, mode))
        .with(
            Peer.Kind.CUBLAS,
            peer ->
                peer.function(
                    "cublasGemmEx",
                    F32,
                    NO_TRANSPOSE,
                    NO_TRANSPOSE,
                    n,
                    n,
                    n,
                    1.0,
                    a.buffer(),
                    CUDA_R_32F,
                    n,
                    b.buffer(),
                    CUDA_R_32F,
                    n,
                    0.0,
                    c.buffer(),
                    CUDA_R_32F,
                    n,
                    mode == F32Mode.TF32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : Peer.CUBLAS_COMPUTE_32F,
                    Peer.CUBLAS_GEMM_DEFAULT));
  }

  private DeviceMatrix<F32> matrix(Site site, SplittableRandom random) {
    float[] values = new float[Math.toIntExact(n * n)];
    for (int index = 0; index < values.length; index++) {
      values[index] =
          Math.scalb((float) random.nextDouble(-1, 1), random.nextInt(-exponents, exponents + 1));
    }
    return site.kept(site.blas.upload(values)).asColumnMajor(n, n);
  }

  /** The norm of the sampled errors over that of the sampled elements. */
  private double error(DeviceMatrix<F32> a, DeviceMatrix<F32> b, DeviceMatrix<F32> c) {
    long[] lines = new SplittableRandom(4).longs(SAMPLED_LINES, 0, n).toArray();
    double[][] rows =
        Arrays.stream(lines).mapToObj(row -> a.row(row).toDoubleArray()).toArray(double[][]::new);
    double errors = 0;
    double elements = 0;
    for (long column : lines) {
      double[] factors = b.column(column).toDoubleArray();
      double[] results = c.column(column).toDoubleArray();
      for (int line = 0; line < lines.length; line++) {
        double wanted = Sum.of(rows[line], factors, false).real();
        errors += Math.pow(results[(int) lines[line]] - wanted, 2);
        elements += wanted * wanted;
      }
    }
    return Math.sqrt(errors / elements);
  }
}
