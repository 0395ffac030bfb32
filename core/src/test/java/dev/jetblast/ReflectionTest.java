package dev.jetblast;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Calls the API as Clojure and Groovy do: by name, on an object's class, with public access. */
class ReflectionTest {
  private static Object call(Object target, String name, Object... arguments) throws Throwable {
    List<Method> overloads =
        Arrays.stream(target.getClass().getMethods())
            .filter(method -> method.getName().equals(name) && !method.isBridge())
            .filter(method -> accepts(method, arguments))
            .toList();
    assertThat(overloads).hasSize(1);
    return MethodHandles.publicLookup()
        .unreflect(overloads.getFirst())
        .bindTo(target)
        .invokeWithArguments(arguments);
  }

  private static boolean accepts(Method method, Object[] arguments) {
    Class<?>[] types =
        MethodType.methodType(void.class, method.getParameterTypes()).wrap().parameterArray();
    return types.length == arguments.length
        && IntStream.range(0, types.length).allMatch(i -> types[i].isInstance(arguments[i]));
  }

  @Test
  void overloadsAreFoundAndCalled() throws Throwable {
    Object blas = call(Device.of("cpu"), "open");
    Object a = call(call(blas, "upload", new float[] {1, 2, 3, 4}), "asRowMajor", 2L, 2L);
    Object c = call(call(blas, "allocate", ElementType.F32, 4L), "asRowMajor", 2L, 2L);
    call(blas, "gemm", 1.0, a, a, 0.0, c);
    call(blas, "gemm", new Complex(1, 0), a, a, new Complex(1, 0), c);
    assertThat((float[]) call(c, "toFloatArray")).containsExactly(14, 20, 30, 44);
    assertThat(call(blas, "asum", call(c, "diagonal"))).isEqualTo(58.0);
    call(blas, "close");
  }

  @Test
  void everyMethodOfAQueueIsOpenToAnyModule() throws IllegalAccessException {
    for (Method method : Blas.class.getMethods()) {
      assertThat(MethodHandles.publicLookup().unreflect(method)).isNotNull();
    }
  }
}
