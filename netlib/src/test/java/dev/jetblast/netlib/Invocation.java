package dev.jetblast.netlib;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.netlib.util.doubleW;
import org.netlib.util.floatW;
import org.netlib.util.intW;

/**
 * One call of one of netlib's methods, with its arguments by name. A test gives every array as
 * numbers from its offset on, and gets them back so.
 */
final class Invocation {
  /** What a call gave: each array and result by name, or else an exception. */
  record Outcome(Map<String, double[]> values, Throwable failure) {}

  private static final double BEFORE_OFFSET = 77;

  final Method method;
  final Map<String, Object> arguments = new LinkedHashMap<>();

  /**
   * @param names those of the parameters, without the offsets
   */
  Invocation(Method method, String names) {
    this.method = method;
    Arrays.stream(names.split(" ")).forEach(name -> arguments.put(name, null));
  }

  /** The overloads of a routine for both types, in a fixed order. */
  static Stream<Method> methods(Class<?> api, String routine) {
    return Arrays.stream(api.getMethods())
        .filter(method -> routine.equals(routineOf(method)))
        .sorted(Comparator.comparing(Method::toString));
  }

  static String routineOf(Method method) {
    return method.getName().replaceFirst("^(i?)[sd]", "$1");
  }

  boolean isSingle() {
    return method.getName().matches("i?s.*");
  }

  double epsilon() {
    return isSingle() ? Math.ulp(1f) : Math.ulp(1.0);
  }

  int integer(String name) {
    return arguments.get(name) instanceof Integer value ? value : 0;
  }

  boolean is(String name, String letters) {
    return arguments.get(name) instanceof String option
        && letters.contains(option.substring(0, 1).toUpperCase(Locale.ROOT));
  }

  Outcome on(Object implementation, int offset) {
    Class<?>[] types = method.getParameterTypes();
    int before = types.length > arguments.size() ? offset : 0;
    List<Object> actual = new ArrayList<>();
    Map<String, Object> outputs = new LinkedHashMap<>();
    arguments.forEach(
        (name, value) -> {
          Class<?> type = types[actual.size()];
          actual.add(convert(value, type, before));
          if (type.isArray() || type.getSimpleName().endsWith("W")) {
            outputs.put(name, actual.getLast());
          }
          if (type.isArray() && types.length > arguments.size()) {
            actual.add(before);
          }
        });
    Throwable failure = null;
    try {
      outputs.put("result", method.invoke(implementation, actual.toArray()));
    } catch (InvocationTargetException thrown) {
      failure = thrown.getCause();
    } catch (IllegalAccessException impossible) {
      throw new LinkageError(method.getName(), impossible);
    }
    Map<String, double[]> values = new LinkedHashMap<>();
    outputs.forEach((name, value) -> values.put(name, numbers(value, before)));
    return new Outcome(values, failure);
  }

  private static Object convert(Object value, Class<?> type, int offset) {
    if (value instanceof double[] numbers) {
      Object array = Array.newInstance(type.componentType(), offset + numbers.length);
      for (int index = -offset; index < numbers.length; index++) {
        double number = index < 0 ? BEFORE_OFFSET : numbers[index];
        switch (array) {
          case double[] doubles -> doubles[offset + index] = number;
          case float[] floats -> floats[offset + index] = (float) number;
          default -> ((int[]) array)[offset + index] = (int) number;
        }
      }
      return array;
    }
    return switch (type.getSimpleName()) {
      case "float" -> ((Number) value).floatValue();
      case "floatW" -> new floatW(((Number) value).floatValue());
      case "doubleW" -> new doubleW((Double) value);
      case "intW" -> new intW((Integer) value);
      default -> value;
    };
  }

  private static double[] numbers(Object value, int offset) {
    double[] all =
        switch (value) {
          case null -> new double[0];
          case Number number -> new double[] {number.doubleValue()};
          case floatW box -> new double[] {box.val};
          case doubleW box -> new double[] {box.val};
          case intW box -> new double[] {box.val};
          case double[] doubles -> doubles;
          case float[] floats ->
              IntStream.range(0, floats.length).mapToDouble(index -> floats[index]).toArray();
          default -> Arrays.stream((int[]) value).asDoubleStream().toArray();
        };
    if (value == null || !value.getClass().isArray()) {
      return all;
    }
    for (int index = 0; index < offset; index++) {
      assertThat(all[index]).as("before the offset").isEqualTo(BEFORE_OFFSET);
    }
    return Arrays.copyOfRange(all, offset, all.length);
  }

  /** Holds values to so many roundings of the largest that is expected. */
  void assertClose(String name, double[] actual, double[] expected, double roundings) {
    double largest =
        Arrays.stream(expected).map(Math::abs).filter(Double::isFinite).max().orElse(0);
    for (int index = 0; index < expected.length; index++) {
      if (Double.compare(actual[index], expected[index]) != 0
          && !(Math.abs(actual[index] - expected[index]) <= roundings * epsilon() * largest)) {
        throw new AssertionError(
            "%s: %s[%s] is %s, not %s"
                .formatted(this, name, index, actual[index], expected[index]));
      }
    }
  }

  @Override
  public String toString() {
    return arguments.entrySet().stream()
        .map(
            entry ->
                entry.getValue() instanceof double[] array
                    ? entry.getKey() + "[" + array.length + "]"
                    : entry.toString())
        .collect(Collectors.joining(", ", method.getName() + "(", ")"));
  }
}
