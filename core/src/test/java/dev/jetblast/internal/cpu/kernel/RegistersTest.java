package dev.jetblast.internal.cpu.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.x86.X86Target;
import dev.jetblast.internal.decomposition.Program;
import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Vectors are never spilled, so each variant of a loop must fit the fewest registers. */
class RegistersTest {
  private static final List<Precision> TYPES =
      List.of(
          Precision.F16,
          Precision.BF16,
          Precision.F32,
          Precision.F64,
          Precision.C32,
          Precision.C64);

  private final Random random = new Random(1);
  private final Map<Object, Loop> byKey = new HashMap<>();

  @ParameterizedTest
  @ValueSource(
      classes = {
        CopyLoop.class,
        FactorLoop.class,
        GroupSolveLoop.class,
        MappingLoop.class,
        MatVecLoop.class,
        MirrorLoop.class,
        RankLoop.class,
        ReduceLoop.class,
        SoftmaxLoop.class,
        SubstitutionLoop.class,
        TriangleLoop.class
      })
  void randomVariantsFitAndHaveKeysOfTheirOwn(Class<?> source) throws Exception {
    Constructor<?> constructor =
        source.getDeclaredConstructor(
            Arrays.stream(source.getRecordComponents())
                .map(part -> part.getType())
                .toArray(Class<?>[]::new));
    for (int turn = 0; turn < (Boolean.getBoolean("jetblast.long") ? 20_000 : 200); turn++) {
      Precision type = TYPES.get(turn % TYPES.size());
      Object[] parts =
          Arrays.stream(constructor.getParameterTypes()).map(part -> any(part, type)).toArray();
      Loop loop = (Loop) constructor.newInstance(parts);
      // Only a back end with masks gets ragged groups.
      if (loop instanceof MatVecLoop product && product.ragged() && type.isNarrow()) {
        continue;
      }
      Object key = source.getDeclaredMethod("key").invoke(loop);
      assertThat(byKey.computeIfAbsent(key, _ -> loop)).isEqualTo(loop);
      assertFits(loop);
    }
  }

  @Test
  void eachFunctionAndEachMethodOfReducingLinesFits() {
    for (Precision type : List.of(Precision.F32, Precision.F64)) {
      Arrays.stream(Operator.values())
          .filter(Operator::isTranscendental)
          .forEach(function -> assertFits(new FunctionLoop(function, type)));
      Arrays.stream(SmallRealLoop.Kind.values())
          .forEach(kind -> assertFits(new SmallRealLoop(kind, type)));
      for (Reduce.Kind kind : Reduce.Kind.values()) {
        for (LineLoop.Method method : LineLoop.Method.values()) {
          int size = method == LineLoop.Method.PACKED ? 2 : 8;
          assertFits(new LineLoop(kind, type, type, type, !kind.findsIndex(), method, size));
        }
      }
    }
  }

  @Test
  void theLoopsOfThinAndTinyProductsFit() {
    var style =
        new Multiplication.Style(Precision.F32, false, false, Scale.REAL, Scale.REAL, Stored.ALL);
    for (Precision type : List.of(Precision.F32, Precision.F64, Precision.C32, Precision.C64)) {
      Scale factor = type.isComplex() ? Scale.COMPLEX : Scale.REAL;
      var general =
          new Multiplication.Style(type, type.isComplex(), false, factor, factor, Stored.ALL);
      assertFits(new DotProductLoop(general, type, 2 / type.components(), 0));
      for (int rows = 2; rows * type.bytes() <= 24; rows++) {
        assertFits(new TransposedProductLoop(general, rows, false));
      }
    }
    assertFits(new FewRowsLoop(style, 3, true));
    assertFits(new FewRowsLoop(style, 4, false));
    assertFits(new TinyProductLoop(style, 2, 2, 2, true, false));
  }

  @Test
  void theLoopsOfReflectorsFit() {
    for (Precision type : List.of(Precision.F32, Precision.C64)) {
      assertFits(new HouseholderLoop(type));
      assertFits(new CondensationLoop(type, true));
      assertFits(new CondensationLoop(type, false));
      assertFits(new ReflectLoop(type, 2, true, true));
    }
  }

  @Test
  void everyStageOfEveryDecompositionFits() {
    for (Precision type : List.of(Precision.F32, Precision.C64)) {
      for (Method method : Method.values()) {
        boolean longest = method.findsSingularValues();
        for (int stage = 0; stage < Program.of(method, longest).stages().size(); stage++) {
          assertFits(new DecompositionLoop(type, method, longest, stage));
        }
      }
    }
    assertFits(new InterleaveLoop(Precision.F32, 8, true, true));
  }

  private static void assertFits(Loop loop) {
    Code code = loop.write(X86Target.AVX2);
    List<Register> vectors = code.registers().stream().filter(Register::isVector).toList();
    assertThat(Register.place(vectors, new int[code.registers().size()]))
        .as("%s", loop)
        .isLessThanOrEqualTo(X86Target.AVX2.registers());
  }

  /** Complex factors need a complex type. */
  private Object any(Class<?> part, Precision type) {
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
