package dev.jetblast.internal.cpu.code;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jetblast.internal.cpu.portable.PortableTarget;
import dev.jetblast.internal.cpu.x86.X86Target;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the builder promises, on each back end that can run here. */
class CodeTest {
  private static final int WIDEST = 64;

  static Stream<Target> targets() {
    return Stream.of(
            X86Target.available(),
            PortableTarget.available(),
            List.of(new PortableTarget(0, false)))
        .flatMap(List::stream);
  }

  private record Formula(BinaryOperator<Vec> written, DoubleBinaryOperator meant) {}

  @ParameterizedTest
  @MethodSource("targets")
  void arithmeticIsThatOfJavaOnEveryLaneAndNoOther(Target target) {
    double[] special = {0, -0.0, 1, -2.5, 3, Double.NaN, Double.POSITIVE_INFINITY, 0x1p-1074};
    int length = special.length * special.length - 1;
    double[] x =
        IntStream.range(0, length).mapToDouble(at -> special[at / special.length]).toArray();
    double[] y =
        IntStream.range(0, length).mapToDouble(at -> special[at % special.length]).toArray();
    for (Formula formula :
        List.of(
            new Formula((a, b) -> a.plus(b).times(a.minus(b)), (a, b) -> (a + b) * (a - b)),
            new Formula((a, b) -> a.abs().sqrt().over(b), (a, b) -> Math.sqrt(Math.abs(a)) / b),
            new Formula(Vec::max, (a, b) -> a < b ? b : a),
            new Formula(Vec::min, (a, b) -> b < a ? b : a),
            new Formula(
                (a, b) -> a.ifLess(b, a.plus(a), a.ifEqual(b, a.code().constant(7), b)),
                (a, b) -> a < b ? a + a : a == b ? 7 : b))) {
      Code code = new Code(target, Storage.F64, 1, WIDEST, false);
      Pointer[] operands = {
        code.operand(Storage.F64), code.operand(Storage.F64), code.operand(Storage.F64)
      };
      code.sweep(
          code.number(),
          2,
          spans -> {
            for (Span span : spans) {
              operands[2].store(
                  span, formula.written.apply(operands[0].load(span), operands[1].load(span)));
            }
          });
      double[] actual = new double[length + 2];
      target.compile(code).run(ofArray(x), ofArray(y), ofArray(actual), 0, 0, 1, length);
      double[] wanted = new double[length + 2];
      IntStream.range(0, length)
          .forEach(at -> wanted[at + 1] = formula.meant.applyAsDouble(x[at], y[at]));
      assertThat(actual).isEqualTo(wanted);
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void lanesAreExchangedAndBlendedAtEveryDistance(Target target) {
    float[] lanes = new float[16];
    IntStream.range(0, 16).forEach(lane -> lanes[lane] = lane + 1);
    for (int most = 2; most <= 16; most *= 2) {
      for (int distance = 1;
          distance < new Code(target, Storage.F32, 2, most, false).lanes();
          distance *= 2) {
        Code code = new Code(target, Storage.F32, 2, most, false);
        Span all = code.vectorAt(code.integer(0));
        Vec given = code.operand(Storage.F32).load(all);
        code.operand(Storage.F32)
            .store(all, given.exchanged(distance).blended(distance, code.zero()));
        float[] actual = new float[code.lanes()];
        target.compile(code).run(ofArray(lanes), ofArray(actual), NULL, 0, 0);
        for (int lane = 0; lane < actual.length; lane++) {
          assertThat(actual[lane]).isEqualTo((lane & distance) == 0 ? lanes[lane ^ distance] : 0f);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void anyLaneReachesAnyOther(Target target) {
    for (Storage arithmetic : List.of(Storage.F32, Storage.F64)) {
      Code code = new Code(target, arithmetic, 2, 16, false);
      int lanes = code.lanes();
      Span all = code.vectorAt(code.integer(0));
      Vec given = code.operand(arithmetic).load(all);
      code.operand(arithmetic).store(all, given.permuted(lane -> (lane / 2 * 3 + 1) % lanes));
      double[] wanted =
          IntStream.range(0, lanes).mapToDouble(lane -> (lane / 2 * 3 + 1) % lanes).toArray();
      Precision type = arithmetic == Storage.F64 ? Precision.F64 : Precision.F32;
      var data = ofArray(new long[lanes]);
      IntStream.range(0, lanes).forEach(lane -> type.store(data, lane, lane));
      target.compile(code).run(data, data, NULL, 0, 0);
      assertThat(IntStream.range(0, lanes).mapToDouble(lane -> type.load(data, lane)).toArray())
          .isEqualTo(wanted);
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void everyHalfSurvivesTheTripThroughDoubles(Target target) {
    short[] all = new short[(1 << 16) - 1];
    IntStream.range(0, all.length).forEach(bits -> all[bits] = (short) bits);
    for (Storage storage : List.of(Storage.F16, Storage.BF16)) {
      double[] wide = new double[all.length];
      short[] back = new short[all.length];
      converter(target, storage, Storage.F64)
          .run(ofArray(all), ofArray(wide), NULL, 0, 0, all.length);
      converter(target, Storage.F64, storage)
          .run(ofArray(wide), ofArray(back), NULL, 0, 0, all.length);
      double[] wanted = new double[all.length];
      double[] returned = new double[all.length];
      Arrays.setAll(wanted, at -> value(storage, all[at]));
      Arrays.setAll(returned, at -> value(storage, back[at]));
      assertThat(wide).isEqualTo(wanted).isEqualTo(returned);
    }
  }

  private static double value(Storage storage, short bits) {
    return storage == Storage.F16 ? Float.float16ToFloat(bits) : Float.intBitsToFloat(bits << 16);
  }

  private static Kernel converter(Target target, Storage from, Storage to) {
    Code code = new Code(target, Storage.F64, 1, WIDEST, true);
    Pointer source = code.operand(from);
    Pointer result = code.operand(to);
    code.sweep(
        code.number(), 1, spans -> spans.forEach(span -> result.store(span, source.load(span))));
    return target.compile(code);
  }

  /** Forty integers and pointers live through a loop, so most of them are on the stack. */
  @ParameterizedTest
  @MethodSource("targets")
  void integersOutnumberTheRegisters(Target target) {
    int count = 20;
    Code code = new Code(target, Storage.F32, 1, 1, false);
    Pointer results = code.operand(Storage.INT64);
    Int[] values = new Int[count];
    Pointer[] places = new Pointer[count];
    Arrays.setAll(values, _ -> code.number());
    Arrays.setAll(places, index -> results.plus(index).variable());
    code.repeat(
        code.integer(3),
        turn -> {
          for (int index = 0; index < count; index++) {
            Int next = values[(index + 1) % count];
            values[index].set(
                values[index].times(next).minus(next.max(turn)).plus(next.min(turn).times(3)));
            places[index].storeInteger(turn.times(count), values[index].plus(1));
          }
        });
    long[] numbers = new Random(1).longs(count + 1, -9, 9).toArray();
    numbers[0] = 0;
    long[] state = Arrays.copyOfRange(numbers, 1, count + 1);
    long[] wanted = new long[3 * count];
    for (int at = 0; at < wanted.length; at++) {
      long next = state[(at + 1) % count];
      state[at % count] =
          state[at % count] * next - Math.max(next, at / count) + Math.min(next, at / count) * 3;
      wanted[at] = state[at % count] + 1;
    }
    long[] actual = new long[wanted.length];
    target.compile(code).run(ofArray(actual), NULL, NULL, numbers);
    assertThat(actual).isEqualTo(wanted);
  }

  @Test
  void tooManyVectorsAreRefused() {
    Code code = new Code(X86Target.AVX2, Storage.F32, 1, WIDEST, false);
    List<Vec> vectors = Stream.generate(code::zero).limit(16).toList();
    vectors.forEach(vector -> code.result(0, vector));
    assertThatIllegalStateException()
        .isThrownBy(() -> X86Target.AVX2.compile(code))
        .withMessageContaining("16 vectors");
  }
}
