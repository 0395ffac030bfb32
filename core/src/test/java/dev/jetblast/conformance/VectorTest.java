package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.COMPACT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import dev.jetblast.internal.trial.Exact;
import java.lang.foreign.MemorySegment;

class VectorTest {
  private static void expectTwiceXPlusY(Sample x, Sample y) {
    y.forEach(
        (item, row, _) ->
            y.expect(
                item,
                row,
                0,
                Exact.of(2, 0).times(x.get(item, row, 0)).plus(y.current(item, row, 0)),
                1));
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
  void anOutputIncrementOfZeroTakesTheElementsInOrder(Target target) {
    try (Rig rig = new Rig(target)) {
      var x = rig.vectors(3, 20, -1, COMPACT, rig.values());
      var y = rig.vectors(3, 20, 0, COMPACT.with(Spacing.SHUFFLED), rig.values());
      rig.blas.axpy(2, x.view(), y.view());
      expectTwiceXPlusY(x.sample(), y.sample());
      rig.verify();
    }
  }

  @OnEveryTarget
  void aVectorMayBeAddedToItself(Target target) {
    try (Rig rig = new Rig(target)) {
      var x = rig.vector(1500, 1, false, rig.values());
      rig.blas.axpy(2, x.view(), x.view());
      expectTwiceXPlusY(x.sample(), x.sample());
      rig.verify();
    }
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
