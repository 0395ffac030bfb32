package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Case.Unit;
import dev.jetblast.cli.bench.Peer.Flag;
import dev.jetblast.cli.bench.Peer.Kind;
import dev.jetblast.cli.bench.Peer.Wide;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** The cases whose items lie at listed offsets, each with its own alpha. Their betas are zero. */
final class ListedCases {
  private static final int ITEMS = 60_000;
  private static final ElementType TYPE = F32;

  private ListedCases() {}

  /** The batch is built once, and each operand is shuffled on its own. */
  static Case reusedGemm(long n) {
    StridedGemm strided = new StridedGemm(TYPE, ITEMS, n, n, n, "NN", 0);
    return new Case(
            "gemm by offsets, reused",
            "n=" + n,
            TYPE,
            Unit.BYTES,
            strided.bytes(),
            site -> gemm(site, n, true))
        .beside("strided", strided::at);
  }

  /** Every call checks and uploads three lists of offsets and two of factors. */
  static Case rebuiltGemm(long n) {
    return new Case(
        "gemm by offsets, rebuilt", "n=" + n, TYPE, Unit.CALLS, 1, site -> gemm(site, n, false));
  }

  private static Trial gemm(Site site, long n, boolean reused) {
    Blas blas = site.blas;
    Random random = new Random(n);
    float[] alphas = factors(random);
    float[] betas = new float[ITEMS];
    DeviceMatrix<ElementType> a = site.random(TYPE, ITEMS * n * n).asColumnMajor(n, n);
    DeviceMatrix<ElementType> b = site.random(TYPE, ITEMS * n * n).asColumnMajor(n, n);
    DeviceMatrix<ElementType> c = site.random(TYPE, ITEMS * n * n).asColumnMajor(n, n);
    long[] aOffsets = offsets(n * n, reused, random);
    long[] bOffsets = offsets(n * n, reused, random);
    long[] cOffsets = offsets(n * n, reused, random);
    var as = a.batch(site.offsets(aOffsets));
    var bs = b.batch(site.offsets(bOffsets));
    var cs = c.batch(site.offsets(cOffsets));
    var residentAlphas = resident(site, alphas).asVector();
    var residentBetas = resident(site, betas).asVector();
    Probes probes = new Probes(TYPE);
    for (long item : probes.indices(ITEMS)) {
      probes.product(
          new Complex(alphas[(int) item], 0),
          as.item(item),
          bs.item(item),
          Probes.ZERO,
          cs.item(item));
    }
    Runnable rebuilding =
        () -> {
          try (var forA = blas.offsets(aOffsets);
              var forB = blas.offsets(bOffsets);
              var forC = blas.offsets(cOffsets);
              var freshAlphas = blas.upload(TYPE, alphas);
              var freshBetas = blas.upload(TYPE, betas)) {
            blas.gemm(
                freshAlphas.asVector(),
                a.batch(forA),
                b.batch(forB),
                freshBetas.asVector(),
                c.batch(forC));
          }
        };
    return new Trial(
            probes,
            reused ? () -> blas.gemm(residentAlphas, as, bs, residentBetas, cs) : rebuilding)
        .with(
            Kind.CLBLAST,
            peer ->
                peer.routine(
                    TYPE,
                    "gemmBatched",
                    Flag.COLUMN_MAJOR,
                    NO_TRANSPOSE,
                    NO_TRANSPOSE,
                    n,
                    n,
                    n,
                    array(alphas),
                    new Wide(a.buffer().handle()),
                    array(aOffsets),
                    n,
                    new Wide(b.buffer().handle()),
                    array(bOffsets),
                    n,
                    array(betas),
                    new Wide(c.buffer().handle()),
                    array(cOffsets),
                    n,
                    (long) ITEMS));
  }

  static Case reusedAxpy(long length) {
    return new Case(
        "axpy by offsets, reused",
        "n=" + length,
        TYPE,
        Unit.BYTES,
        3.0 * ITEMS * length * TYPE.bytes(),
        site -> {
          Random random = new Random(length);
          float[] alphas = factors(random);
          long[] xOffsets = offsets(length, true, random);
          long[] yOffsets = offsets(length, true, random);
          var xs =
              site.random(TYPE, ITEMS * length)
                  .asVector(0, length, 1)
                  .batch(site.offsets(xOffsets));
          var ys =
              site.random(TYPE, ITEMS * length)
                  .asVector(0, length, 1)
                  .batch(site.offsets(yOffsets));
          var residentAlphas = resident(site, alphas).asVector();
          Probes probes = new Probes(TYPE);
          for (long item : probes.indices(ITEMS)) {
            long index = probes.index(length);
            probes.sum(
                new Complex(alphas[(int) item], 0),
                xs.item(item).slice(index, 1),
                Probes.ONE,
                ys.item(item).slice(index, 1));
          }
          return new Trial(probes, () -> site.blas.axpy(residentAlphas, xs, ys))
              .with(
                  Kind.CLBLAST,
                  peer ->
                      peer.routine(
                          TYPE,
                          "axpyBatched",
                          length,
                          array(alphas),
                          new Wide(xs.buffer().handle()),
                          array(xOffsets),
                          1L,
                          new Wide(ys.buffer().handle()),
                          array(yOffsets),
                          1L,
                          (long) ITEMS));
        });
  }

  private static float[] factors(Random random) {
    float[] factors = new float[ITEMS];
    for (int item = 0; item < ITEMS; item++) {
      factors[item] = random.nextFloat(0.5f, 1.5f);
    }
    return factors;
  }

  private static long[] offsets(long step, boolean shuffled, Random random) {
    List<Long> offsets =
        new ArrayList<>(LongStream.range(0, ITEMS).map(item -> item * step).boxed().toList());
    if (shuffled) {
      Collections.shuffle(offsets, random);
    }
    return offsets.stream().mapToLong(Long::longValue).toArray();
  }

  private static DeviceBuffer<ElementType> resident(Site site, float[] values) {
    DeviceBuffer<ElementType> buffer = site.zeros(TYPE, values.length);
    buffer.write(0, values);
    return buffer;
  }

  private static MemorySegment array(float[] values) {
    return Arena.ofAuto().allocateFrom(JAVA_FLOAT, values);
  }

  private static MemorySegment array(long[] values) {
    return Arena.ofAuto().allocateFrom(JAVA_LONG, values);
  }
}
