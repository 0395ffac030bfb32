package dev.jetblast.internal.cpu;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/** Multiplies small real matrices where they lie, when the columns of {@code a} are runs. */
interface SmallProducts {
  int NARROWEST_BITS = 128;

  /** Computes the items from {@code from} up to {@code to}. */
  void multiply(GemmOperands operands, long from, long to);

  /**
   * Makes a kernel for one vector width. The JIT compiles Vector API calls well only when the
   * species is a constant of the class, so the class is defined again for each width, which it
   * finds as its class data.
   */
  static SmallProducts define(Class<? extends SmallProducts> template, int bits) {
    String file = template.getSimpleName() + ".class";
    try (InputStream code = Objects.requireNonNull(template.getResourceAsStream(file), file)) {
      Class<?> copy =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(code.readAllBytes(), bits, true)
              .lookupClass();
      return (SmallProducts) copy.getDeclaredConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException failure) {
      throw new LinkageError(file, failure);
    }
  }

  /** The width that {@link #define} gave to the calling class. */
  static int bitsOf(MethodHandles.Lookup caller) {
    try {
      return MethodHandles.classData(caller, "_", Integer.class);
    } catch (IllegalAccessException failure) {
      throw new LinkageError(caller.toString(), failure);
    }
  }
}
