package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangement.inputBatch;
import static dev.jetblast.conformance.Arrangement.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Givens;
import dev.jetblast.VectorOperand;
import dev.jetblast.conformance.Arrangement.Spacing;
import dev.jetblast.conformance.Rig.Operand;
import dev.jetblast.conformance.Targets.Target;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;

class VectorTest {
  /** Around a pack, a group's share on a GPU, and a chunk on the host. */
  static final int[] LENGTHS = {
    0, 1, 2, 3, 7, 8, 9, 63, 256, 1023, 1025, 2047, 2048, 2049, 4097, 16385
  };

  private record Pair(
      Operand<VectorOperand<ElementType>> x, Operand<VectorOperand<ElementType>> y) {}

  /** By turns: single and batched, aligned for wide loads and not, compact. */
  private static Pair pair(Rig rig, int index, Rig.Values forX, Rig.Values forY) {
    int length = rig.oneOf(LENGTHS);
    boolean batched = index % 2 == 1;
    int count = batched ? 1 + rig.random.nextInt(length > 300 ? 3 : 300) : 1;
    Arrangement x = batched ? inputBatch(rig.random) : Arrangement.input(rig.random);
    Arrangement y = batched ? outputBatch(rig.random) : Arrangement.output(rig.random);
    boolean wide = index % 4 < 2;
    if (index % 8 == 7) {
      x = Arrangement.COMPACT;
      y = x;
      wide = true;
    }
    return new Pair(
        rig.vectors(
            count, length, wide ? 1 : rig.oneOf(0, 1, 2, -1, -3), wide ? x.aligned() : x, forX),
        rig.vectors(count, length, wide ? 1 : rig.increment(), wide ? y.aligned() : y, forY));
  }

  private static void expectAxpy(IntFunction<Exact> alpha, Sample x, Sample y) {
    y.forEach(
        (item, row, column) ->
            y.expect(
                item,
                row,
                0,
                alpha.apply(item).scaling(x.get(item, row, 0)).plus(y.current(item, row, 0)),
                1));
  }

  @OnEveryTarget
  void copy(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          48,
          index -> {
            Pair pair = pair(rig, index, rig.values(), Rig.UNREAD);
            rig.blas.copy(pair.x.view(), pair.y.view());
            Sample y = pair.y.sample();
            y.forEach(
                (item, row, column) ->
                    y.expectWithin(item, row, 0, pair.x.sample().get(item, row, 0), 0));
          });
    }
  }

  @OnEveryTarget
  void copyKeepsEveryBit(Target target) {
    try (Rig rig = new Rig(target)) {
      byte[] bits = new byte[1 << 14];
      rig.random.nextBytes(bits);
      var x = rig.blas.upload(rig.type, MemorySegment.ofArray(bits));
      var y = rig.blas.allocate(rig.type, x.length());
      rig.blas.copy(x.asVector(0, x.length(), -1), y.asVector(0, x.length(), -1));
      byte[] copied = new byte[bits.length];
      y.read(0, MemorySegment.ofArray(copied));
      assertThat(copied).isEqualTo(bits);
    }
  }

  @OnEveryTarget
  void axpy(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          48,
          index -> {
            Complex alpha = rig.scalar();
            Pair pair = pair(rig, index, rig.scaledBy(alpha), rig.values());
            if (alpha.imaginary() == 0) {
              rig.blas.axpy(alpha.real(), pair.x.view(), pair.y.view());
            } else {
              rig.blas.axpy(alpha, pair.x.view(), pair.y.view());
            }
            expectAxpy(item -> Exact.of(alpha), pair.x.sample(), pair.y.sample());
          });
    }
  }

  @OnEveryTarget
  void axpyWithAFactorForEachItem(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          24,
          index -> {
            Pair pair = pair(rig, 2 * index + 1, rig.values(), rig.values());
            var alphas =
                rig.vector(
                    pair.y.sample().count,
                    rig.oneOf(0, 1, -2),
                    rig.random.nextBoolean(),
                    rig.values());
            rig.blas.axpy(alphas.view(), pair.x.view(), pair.y.view());
            expectAxpy(alphas.sample()::get, pair.x.sample(), pair.y.sample());
          });
    }
  }

  @OnEveryTarget
  void anOutputIncrementOfZeroTakesTheElementsInOrder(Target target) {
    try (Rig rig = new Rig(target)) {
      var x = rig.vectors(3, 20, -1, Arrangement.COMPACT, rig.values());
      var y = rig.vectors(3, 20, 0, Arrangement.COMPACT.with(Spacing.SHUFFLED), rig.values());
      rig.blas.axpy(2, x.view(), y.view());
      expectAxpy(item -> Exact.of(2, 0), x.sample(), y.sample());
      rig.verify();
    }
  }

  @OnEveryTarget
  void aVectorMayBeAddedToItself(Target target) {
    try (Rig rig = new Rig(target)) {
      var x = rig.vector(1500, 1, false, rig.values());
      rig.blas.axpy(2, x.view(), x.view());
      expectAxpy(item -> Exact.of(2, 0), x.sample(), x.sample());
      rig.verify();
    }
  }

  @OnEveryTarget
  void scal(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          24,
          index -> {
            Complex alpha = rig.scalar();
            var x = pair(rig, index, Rig.UNREAD, rig.scaledBy(alpha)).y;
            if (alpha.imaginary() == 0) {
              rig.blas.scal(alpha.real(), x.view());
            } else {
              rig.blas.scal(alpha, x.view());
            }
            x.sample()
                .forEach(
                    (item, row, column) ->
                        x.sample()
                            .expect(
                                item,
                                row,
                                0,
                                Exact.of(alpha).scaling(x.sample().get(item, row, 0)),
                                1));
          });
    }
  }

  @OnEveryTarget
  void had(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          24,
          index -> {
            Complex alpha = rig.scalar();
            Complex beta = rig.scalar();
            Pair pair = pair(rig, index, rig.scaledBy(alpha), rig.scaledBy(beta));
            Sample z = pair.y.sample();
            var y =
                rig.vector(
                    z.rows,
                    index % 4 < 2 ? 1 : rig.increment(),
                    rig.random.nextBoolean(),
                    rig.scaledBy(alpha));
            rig.blas.had(alpha, pair.x.view(), y.view(), beta, pair.y.view());
            z.forEach(
                (item, row, column) -> {
                  Exact product =
                      Exact.of(alpha)
                          .scaling(pair.x.sample().get(item, row, 0).times(y.sample().get(row)));
                  z.expect(
                      item, row, 0, product.plus(Exact.of(beta).scaling(z.get(item, row, 0))), 2);
                });
          });
    }
  }

  @OnEveryTarget
  void swapsAndRotations(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          42,
          index -> {
            int length = rig.oneOf(LENGTHS);
            int count = rig.oneOf(1, 3);
            boolean wide = index % 2 == 0;
            Arrangement arrangement =
                count == 1 ? Arrangement.output(rig.random) : Arrangement.outputBatch(rig.random);
            var x =
                rig.vectors(
                    count,
                    length,
                    wide ? 1 : rig.increment(),
                    wide ? arrangement.aligned() : arrangement,
                    rig.values());
            var y =
                rig.vectors(
                    count,
                    length,
                    wide ? 1 : rig.increment(),
                    wide ? arrangement.aligned() : arrangement,
                    rig.values());
            Exact[] matrix = rotate(rig, index % 7, x.view(), y.view());
            x.sample()
                .forEach(
                    (item, row, column) -> {
                      Exact first = x.sample().get(item, row, 0);
                      Exact second = y.sample().get(item, row, 0);
                      x.sample()
                          .expect(
                              item,
                              row,
                              0,
                              matrix[0].times(first).plus(matrix[1].times(second)),
                              2);
                      y.sample()
                          .expect(
                              item,
                              row,
                              0,
                              matrix[2].times(first).plus(matrix[3].times(second)),
                              2);
                    });
          });
    }
  }

  /** Calls one of seven routines and returns, by rows, the matrix that it should apply. */
  private static Exact[] rotate(
      Rig rig, int which, VectorOperand<ElementType> x, VectorOperand<ElementType> y) {
    double[] values = {rig.value(), rig.value(), rig.value(), rig.value()};
    double imaginary = which == 2 && rig.type.isComplex() ? values[2] : 0;
    rig.note("routine", which);
    switch (which) {
      case 0 -> rig.blas.swap(x, y);
      case 1 -> rig.blas.rot(x, y, values[0], values[1]);
      case 2 -> rig.blas.rot(x, y, values[0], new Complex(values[1], imaginary));
      default ->
          rig.blas.rotm(
              x,
              y,
              new Givens.ModifiedRotation(which - 5, values[0], values[2], values[1], values[3]));
    }
    double[] reals =
        switch (which) {
          case 0 -> new double[] {0, 1, 1, 0};
          case 1, 2 -> new double[] {values[0], values[1], -values[1], values[0]};
          case 3 -> new double[] {1, 0, 0, 1};
          case 4 -> values;
          case 5 -> new double[] {1, values[1], values[2], 1};
          default -> new double[] {values[0], 1, -1, values[3]};
        };
    return new Exact[] {
      Exact.of(reals[0], 0),
      Exact.of(reals[1], imaginary),
      Exact.of(reals[2], imaginary),
      Exact.of(reals[3], 0)
    };
  }

  @OnEveryDevice
  void swappingWithOneElementShiftsTheOtherVector(Device device) {
    try (Blas blas = device.open()) {
      var one = blas.upload(new float[] {9});
      var three = blas.upload(new float[] {1, 2, 3});
      blas.swap(one.asVector(0, 3, 0), three.asVector());
      assertThat(one.toFloatArray()).containsExactly(3);
      assertThat(three.toFloatArray()).containsExactly(9, 1, 2);
    }
  }
}
