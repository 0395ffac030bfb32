package dev.jetblast.cli.bench;

import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;
import static dev.jetblast.cli.bench.Peer.Flag.TRANSPOSE;

import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.MatrixBatch;
import dev.jetblast.cli.bench.Library.Open;
import dev.jetblast.cli.bench.Peer.Flag;
import dev.jetblast.cli.bench.Peer.From;
import dev.jetblast.cli.bench.Peer.Kind;
import dev.jetblast.cli.bench.Peer.Wide;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/**
 * Column-major products without gaps, one or a batch.
 *
 * @param transposes N or T for each input
 */
record StridedGemm(
    ElementType type, long count, long m, long n, long k, String transposes, double beta) {
  /** CLBlast puts the batch on a grid dimension that ends here. */
  private static final long CLBLAST_MOST_ITEMS = 65_535;

  private static final int CUDA_R_16F = 2;
  private static final int CUDA_R_16BF = 14;

  /** Each operand once, and the output again if it is read. */
  double bytes() {
    return (double) count * (m * k + k * n + (beta == 0 ? 1 : 2) * m * n) * type.bytes();
  }

  double operations() {
    return (type.isComplex() ? 8.0 : 2.0) * count * m * n * k;
  }

  Trial at(Site site) {
    var a = site.random(type, count * m * k);
    var b = site.random(type, count * k * n);
    var c = site.random(type, count * m * n);
    var as = input(a, 0, m, k);
    var bs = input(b, 1, k, n);
    var cs = c.asBatch(COLUMN_MAJOR, count, m, n);
    Probes probes = new Probes(type);
    for (long item : probes.indices(count)) {
      probes.product(Probes.ONE, as.item(item), bs.item(item), new Complex(beta, 0), cs.item(item));
    }
    Trial trial = new Trial(probes, () -> site.blas.gemm(1, as, bs, beta, cs));
    if (count == 1) {
      trial.withStandard(
          type,
          "gemm",
          Flag.COLUMN_MAJOR,
          flag(0),
          flag(1),
          m,
          n,
          k,
          1.0,
          a,
          lda(),
          b,
          ldb(),
          beta,
          c,
          m);
    } else {
      trial
          .with(Kind.CUBLAS, peer -> batched(peer, a, b, c, count))
          .with(Kind.CLBLAST, peer -> batched(peer, a, b, c, CLBLAST_MOST_ITEMS))
          .with(Kind.OPENBLAS, peer -> loop(peer, a, b, c));
    }
    return type.bytes() == 2 ? trial.with(Kind.CUBLAS, peer -> mixed(peer, a, b, c)) : trial;
  }

  private MatrixBatch<ElementType> input(
      DeviceBuffer<ElementType> buffer, int which, long rows, long columns) {
    return flag(which) == TRANSPOSE
        ? buffer.asBatch(COLUMN_MAJOR, count, /* rows= */ columns, /* columns= */ rows).transposed()
        : buffer.asBatch(COLUMN_MAJOR, count, rows, columns);
  }

  private Flag flag(int which) {
    return transposes.charAt(which) == 'T' ? TRANSPOSE : NO_TRANSPOSE;
  }

  private long lda() {
    return flag(0) == TRANSPOSE ? k : m;
  }

  private long ldb() {
    return flag(1) == TRANSPOSE ? n : k;
  }

  private Runnable batched(
      Peer peer, DeviceBuffer<?> a, DeviceBuffer<?> b, DeviceBuffer<?> c, long most) {
    List<Runnable> calls = new ArrayList<>();
    for (long first = 0; first < count; first += most) {
      calls.add(
          peer.routine(
              type,
              "gemmStridedBatched",
              Flag.COLUMN_MAJOR,
              flag(0),
              flag(1),
              m,
              n,
              k,
              1.0,
              new From(a, first * m * k),
              lda(),
              new Wide(m * k),
              new From(b, first * k * n),
              ldb(),
              new Wide(k * n),
              beta,
              new From(c, first * m * n),
              m,
              new Wide(m * n),
              Math.min(most, count - first)));
    }
    return () -> calls.forEach(Runnable::run);
  }

  /** 16-bit storage with sums in single precision, as Jetblast has it. */
  private Runnable mixed(Peer peer, DeviceBuffer<?> a, DeviceBuffer<?> b, DeviceBuffer<?> c) {
    int storage = type == ElementType.F16 ? CUDA_R_16F : CUDA_R_16BF;
    if (count == 1) {
      return peer.function(
          "cublasGemmEx",
          type,
          flag(0),
          flag(1),
          m,
          n,
          k,
          1.0,
          a,
          storage,
          lda(),
          b,
          storage,
          ldb(),
          beta,
          c,
          storage,
          m,
          Peer.CUBLAS_COMPUTE_32F,
          Peer.CUBLAS_GEMM_DEFAULT);
    }
    return peer.function(
        "cublasGemmStridedBatchedEx",
        type,
        flag(0),
        flag(1),
        m,
        n,
        k,
        1.0,
        a,
        storage,
        lda(),
        new Wide(m * k),
        b,
        storage,
        ldb(),
        new Wide(k * n),
        beta,
        c,
        storage,
        m,
        new Wide(m * n),
        count,
        Peer.CUBLAS_COMPUTE_32F,
        Peer.CUBLAS_GEMM_DEFAULT);
  }

  private Runnable loop(Peer peer, DeviceBuffer<?> a, DeviceBuffer<?> b, DeviceBuffer<?> c) {
    MethodHandle gemm =
        peer.library()
            .partial(
                peer.name(type, "gemm"),
                peer.spell(
                    type,
                    Flag.COLUMN_MAJOR,
                    flag(0),
                    flag(1),
                    m,
                    n,
                    k,
                    1.0,
                    Open.POINTER,
                    lda(),
                    Open.POINTER,
                    ldb(),
                    beta,
                    Open.POINTER,
                    m));
    long aStart = a.segment().address();
    long bStart = b.segment().address();
    long cStart = c.segment().address();
    int bytes = type.bytes();
    return () -> {
      try {
        for (long item = 0; item < count; item++) {
          int _ =
              (int)
                  gemm.invokeExact(
                      aStart + item * m * k * bytes,
                      bStart + item * k * n * bytes,
                      cStart + item * m * n * bytes);
        }
      } catch (Throwable impossible) {
        throw new LinkageError("gemm", impossible);
      }
    };
  }
}
