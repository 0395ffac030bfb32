package dev.jetblast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Givens.ModifiedRotation;
import dev.jetblast.Givens.Rotation;
import dev.jetblast.Givens.WeightedRotation;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GivensTest {
  private static final double ERROR = 1e-15;

  @Test
  void rotgFollowsTheReferenceInSignsAndSpecialCases() {
    assertThat(Givens.rotg(3, 4)).isEqualTo(new Rotation(0.6, 0.8, 5, 1 / 0.6));
    assertThat(Givens.rotg(-4, 3)).isEqualTo(new Rotation(0.8, -0.6, -5, -0.6));
    assertThat(Givens.rotg(3, -4)).isEqualTo(new Rotation(-0.6, 0.8, -5, -1 / 0.6));
    assertThat(Givens.rotg(-2, 0)).isEqualTo(new Rotation(1, 0, -2, 0));
    assertThat(Givens.rotg(0, -2)).isEqualTo(new Rotation(0, 1, -2, 1));
  }

  @Test
  void rotgWorksAtBothEndsOfTheRange() {
    for (double unit : new double[] {Double.MIN_VALUE, 0x1p1021}) {
      assertThat(Givens.rotg(3 * unit, 4 * unit))
          .isEqualTo(new Rotation(0.6, 0.8, 5 * unit, 1 / 0.6));
      var rotation = Givens.rotg(new Complex(0, 3 * unit), new Complex(4 * unit, 0));
      assertThat(rotation)
          .isEqualTo(
              new Givens.ComplexRotation(0.6, new Complex(0, 0.8), new Complex(0, 5 * unit)));
    }
  }

  @Test
  void aComplexRotationZeroesTheSecondEntry() {
    Random random = new Random(1);
    try (Blas blas = Device.of("cpu").open()) {
      for (int index = 0; index < 100; index++) {
        double[] values = random.doubles(4, -1, 1).toArray();
        if (index < 2) {
          values[2 * index] = 0;
          values[2 * index + 1] = 0;
        }
        var rotation =
            Givens.rotg(new Complex(values[0], values[1]), new Complex(values[2], values[3]));
        var pair = blas.upload(ElementType.C64, values);
        blas.rot(pair.asVector(0, 1, 1), pair.asVector(1, 1, 1), rotation.c(), rotation.s());
        assertThat(pair.toDoubleArray())
            .containsExactly(
                new double[] {rotation.r().real(), rotation.r().imaginary(), 0, 0}, within(ERROR));
        assertThat(
                Math.hypot(rotation.c(), Math.hypot(rotation.s().real(), rotation.s().imaginary())))
            .isCloseTo(1, within(ERROR));
      }
    }
  }

  @Test
  void rotmgHasTheReferencesSpecialCases() {
    var none = new WeightedRotation(new ModifiedRotation(-1, 0, 0, 0, 0), 0, 0, 0);
    assertThat(Givens.rotmg(-1, 1, 1, 1)).isEqualTo(none);
    assertThat(Givens.rotmg(1, -2, 1, 1)).isEqualTo(none);
    assertThat(Givens.rotmg(2, 3, 4, 0))
        .isEqualTo(new WeightedRotation(new ModifiedRotation(-2, 1, 0, 0, 1), 2, 3, 4));
    assertThat(Givens.rotmg(1, 1, 2, 1))
        .isEqualTo(new WeightedRotation(new ModifiedRotation(0, 1, -0.5, 0.5, 1), 0.8, 0.8, 2.5));
    assertThat(Givens.rotmg(1, 1, 1, 2))
        .isEqualTo(new WeightedRotation(new ModifiedRotation(1, 0.5, -1, 1, 0.5), 0.8, 0.8, 2.5));
  }

  @Test
  void rotmgKeepsTheWeightedLengthAndTheWeightsInRange() {
    Random random = new Random(2);
    for (int index = 0; index < 1000; index++) {
      double d1 = Math.scalb(random.nextDouble(1, 2), random.nextInt(-80, 80));
      double d2 = Math.scalb(random.nextDouble(1, 2), random.nextInt(-80, 80));
      double x = random.nextDouble(-1, 1);
      double y = random.nextDouble(-1, 1);
      WeightedRotation result = Givens.rotmg(d1, d2, x, y);
      ModifiedRotation h = result.rotation();
      assertThat(h.h21() * x + h.h22() * y).isCloseTo(0, within(ERROR * Math.abs(h.h21() * x)));
      assertThat((h.h11() * x + h.h12() * y) / result.x1()).isCloseTo(1, within(ERROR));
      assertThat(result.d1() * result.x1() * result.x1() / (d1 * x * x + d2 * y * y))
          .isCloseTo(1, within(2 * ERROR));
      assertThat(result.d1()).isBetween(0x1p-24, 0x1p24);
      assertThat(result.d2()).isBetween(0x1p-24, 0x1p24);
    }
  }
}
