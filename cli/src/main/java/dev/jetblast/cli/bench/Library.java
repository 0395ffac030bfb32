package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.driver.NativeLibrary;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** A peer's C library. The classes of a call's arguments give its signature. */
record Library(SymbolLookup symbols) {
  /** A peer's refusal of a case. */
  static final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RefusedException(String reason) {
      super(reason);
    }
  }

  /** A structure that is passed by value. */
  record Struct(MemoryLayout layout, MemorySegment value) {}

  /** An argument that {@link #partial} leaves open. */
  enum Open {
    POINTER
  }

  static Optional<Library> load(String... names) {
    return NativeLibrary.load(names).map(library -> new Library(library.symbols()));
  }

  /** Binds all arguments ahead, so that a peer pays for nothing but its call. */
  Runnable bind(String name, boolean hasStatus, List<?> arguments) {
    IntSupplier call =
        MethodHandleProxies.asInterfaceInstance(IntSupplier.class, partial(name, arguments));
    return () -> {
      int status = call.getAsInt();
      if (hasStatus && status != 0) {
        throw new RefusedException("status " + status);
      }
    };
  }

  /** Calls a function that returns a status. */
  void call(String name, Object... arguments) {
    bind(name, true, List.of(arguments)).run();
  }

  /** Calls a function that takes nothing and returns a C string. */
  String text(String name) {
    return NativeLibrary.string(
            MethodHandleProxies.asInterfaceInstance(
                    LongSupplier.class, partial(name, JAVA_LONG, List.of()))
                .getAsLong())
        .strip();
  }

  /**
   * A handle with the arguments bound. It returns an int, which is meaningless for a void function.
   */
  MethodHandle partial(String name, List<?> arguments) {
    return partial(name, JAVA_INT, arguments);
  }

  MethodHandle partial(String name, MemoryLayout result, List<?> arguments) {
    MemorySegment function =
        symbols.find(name).orElseThrow(() -> new RefusedException("no " + name));
    MemoryLayout[] layouts = arguments.stream().map(Library::layout).toArray(MemoryLayout[]::new);
    MethodHandle handle =
        Linker.nativeLinker().downcallHandle(function, FunctionDescriptor.of(result, layouts));
    for (int index = arguments.size() - 1; index >= 0; index--) {
      Object argument = arguments.get(index);
      if (!(argument instanceof Open)) {
        handle =
            MethodHandles.insertArguments(
                handle, index, argument instanceof Struct struct ? struct.value : argument);
      }
    }
    return handle;
  }

  private static MemoryLayout layout(Object argument) {
    return switch (argument) {
      case Integer _ -> JAVA_INT;
      case Long _, Open _ -> JAVA_LONG;
      case Float _ -> JAVA_FLOAT;
      case Double _ -> JAVA_DOUBLE;
      case Struct struct -> struct.layout;
      default -> ADDRESS;
    };
  }
}
