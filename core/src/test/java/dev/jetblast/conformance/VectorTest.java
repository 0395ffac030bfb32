package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangement.inputBatch;
import static dev.jetblast.conformance.Arrangement.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Complex;
import dev.jetblast.conformance.Arrangement.Spacing;
import dev.jetblast.conformance.Rig.Operand;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.ElementType;
import dev.jetblast.VectorOperand;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;

class VectorTest {
  /** Around a pack, a group's share on a GPU, and a chunk on the host. */
  static final int[] LENGTHS = {0, 1, 2, 3, 7, 8, 9, 63, 256, 1023, 1025, 2047, 2048, 2049, 4097, 16385};

  private record Pair(Operand<VectorOperand<ElementType>> x, Operand<VectorOperand<ElementType>> y) {}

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
        rig.vectors(count, length, wide ? 1 : rig.oneOf(0, 1, 2, -1, -3), wide ? x.aligned() : x, forX),
        rig.vectors(count, length, wide ? 1 : rig.increment(), wide ? y.aligned() : y, forY));
  }

  private static void expectAxpy(IntFunction<Exact> alpha, Sample x, Sample y) {
    y.forEach(
        (item, row, column) -> y.expect(item, row, 0, alpha.apply(item).scaling(x.get(item, row, 0)).plus(y.current(item, row, 0)), 1));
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
            y.forEach((item, row, column) -> y.expectWithin(item, row, 0, pair.x.sample().get(item, row, 0), 0));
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
            var alphas = rig.vector(pair.y.sample().count, rig.oneOf(0, 1, -2), rig.random.nextBoolean(), rig.values());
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
}
