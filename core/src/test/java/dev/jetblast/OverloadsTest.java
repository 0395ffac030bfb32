package dev.jetblast;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.Triangle.LOWER;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A routine's method for real factors does what its method for complex ones does. */
class OverloadsTest {
  private static final int SIDE = 3;

  @Test
  void realAndComplexFactorsGiveTheSameBits() throws Exception {
    int pairs = 0;
    for (Method real : Blas.class.getMethods()) {
      for (Method complex : Blas.class.getMethods()) {
        if (areTwins(real, complex)) {
          assertThat(operandsAfter(real)).as("%s", real).isDeepEqualTo(operandsAfter(complex));
          pairs++;
        }
      }
    }
    assertThat(pairs).isGreaterThan(25);
  }

  private static boolean areTwins(Method real, Method complex) {
    Class<?>[] ours = real.getParameterTypes();
    Class<?>[] theirs = complex.getParameterTypes();
    return real.getName().equals(complex.getName())
        && !real.equals(complex)
        && ours.length == theirs.length
        && Arrays.stream(ours).noneMatch(type -> type == GemmGroup.class)
        && IntStream.range(0, ours.length)
            .allMatch(
                index ->
                    ours[index] == theirs[index]
                        || (ours[index] == double.class && theirs[index] == Complex.class));
  }

  private static double[][] operandsAfter(Method method) throws Exception {
    try (Blas blas = Device.of("cpu").open()) {
      List<DeviceBuffer<C32>> buffers = new ArrayList<>();
      List<Object> arguments = new ArrayList<>();
      Random random = new Random(1);
      for (Class<?> type : method.getParameterTypes()) {
        buffers.add(blas.upload(C32, random.doubles(2 * SIDE * SIDE, 1, 2).toArray()));
        arguments.add(argument(type, buffers.getLast(), random.nextInt(2, 99)));
      }
      method.invoke(blas, arguments.toArray());
      return buffers.stream().map(DeviceBuffer::toDoubleArray).toArray(double[][]::new);
    }
  }

  private static Object argument(Class<?> type, DeviceBuffer<C32> buffer, double factor) {
    DeviceMatrix<C32> matrix = buffer.asRowMajor(SIDE, SIDE);
    return List.of(
            factor,
            new Complex(factor, 0),
            matrix,
            matrix.row(0),
            matrix.triangular(LOWER),
            matrix.hermitian(LOWER),
            matrix.symmetric(LOWER),
            buffer.asBand(Layout.ROW_MAJOR, 0, SIDE, SIDE, 1, 1, SIDE),
            Epilogue.biasByRow(matrix.row(0)),
            F32Mode.STANDARD)
        .stream()
        .filter(value -> type == double.class || type.isInstance(value))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no argument of " + type));
  }
}
