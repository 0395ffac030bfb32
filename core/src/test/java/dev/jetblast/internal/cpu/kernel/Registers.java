package dev.jetblast.internal.cpu.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.product.Tile;
import dev.jetblast.internal.cpu.x86.X86Target;
import dev.jetblast.internal.operation.Precision;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

/** Vectors are never spilled, so each variant of a loop must fit the fewest registers. */
public final class Registers {
  private static final List<Precision> TYPES =
      List.of(
          Precision.F16,
          Precision.BF16,
          Precision.F32,
          Precision.F64,
          Precision.C32,
          Precision.C64);

  private Registers() {}

  /**
   * Draws variants of a loop's record. Those that can occur must fit, and have keys of their own.
   */
  public static void assertVariantsFit(Class<?> source, Predicate<Loop> occurs) throws Exception {
    Constructor<?> constructor =
        source.getDeclaredConstructor(
            Arrays.stream(source.getRecordComponents())
                .map(part -> part.getType())
                .toArray(Class<?>[]::new));
    var key = source.getDeclaredMethod("key");
    AccessibleObject.setAccessible(new AccessibleObject[] {constructor, key}, true);
    Random random = new Random(1);
    Map<Object, Loop> byKey = new HashMap<>();
    for (int turn = 0; turn < (Boolean.getBoolean("jetblast.long") ? 20_000 : 200); turn++) {
      Precision type = TYPES.get(turn % TYPES.size());
      Object[] parts =
          Arrays.stream(constructor.getParameterTypes())
              .map(part -> any(part, type, random))
              .toArray();
      Loop loop = (Loop) constructor.newInstance(parts);
      if (occurs.test(loop)) {
        assertThat(byKey.computeIfAbsent(key.invoke(loop), _ -> loop)).isEqualTo(loop);
        assertFits(loop);
      }
    }
  }

  public static void assertFits(Loop loop) {
    Code code = loop.write(X86Target.AVX2);
    List<Register> vectors = code.registers().stream().filter(Register::isVector).toList();
    assertThat(Register.place(vectors, new int[code.registers().size()]))
        .as("%s", loop)
        .isLessThanOrEqualTo(X86Target.AVX2.registers());
  }

  /** Complex factors need a complex type. */
  private static Object any(Class<?> part, Precision type, Random random) {
    if (part == Precision.class) {
      return type;
    } else if (part == int.class) {
      return type.isDouble() ? 4 : 8;
    } else if (part == Tile.class) {
      int lanes = type.isDouble() ? 4 : 8;
      return new Tile(lanes, 2, lanes, 6 / type.components());
    } else if (part == boolean.class) {
      return random.nextBoolean();
    }
    Object[] choices = part.getEnumConstants();
    Object choice = choices[random.nextInt(choices.length)];
    return choice == Scale.COMPLEX && !type.isComplex() ? Scale.REAL : choice;
  }
}
