package dev.jetblast.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A C library whose functions take and return only integers and pointers. Loading it and calling it
 * leave the JVM's signal handlers in place; see {@link SignalGuard}.
 */
public record NativeLibrary(SymbolLookup symbols) {
  /** The C library. */
  public static final NativeLibrary C = new NativeLibrary(Linker.nativeLinker().defaultLookup());

  /** Sets a variable in the environment that native code sees. On Windows it does nothing. */
  public static void setVariable(String name, String value, boolean overwrite) {
    if (C.symbols.find("setenv").isPresent()) {
      try (Arena arena = Arena.ofConfined()) {
        long text = arena.allocateFrom(value).address();
        C.function("setenv", "i:ppi")
            .callUnguarded(arena.allocateFrom(name).address(), text, overwrite ? 1 : 0);
      }
    }
  }

  /** Loads the first of the named libraries that exists, for the life of the process. */
  public static Optional<NativeLibrary> load(String... names) {
    for (String name : names) {
      try {
        return Optional.of(
            new NativeLibrary(
                SignalGuard.around(() -> SymbolLookup.libraryLookup(name, Arena.global()))));
      } catch (IllegalArgumentException absent) {
        // The next name may be the one that this system uses.
      }
    }
    return Optional.empty();
  }

  /** As {@link #load}, for a back end's own library. Its names for Linux and Windows come first. */
  public static NativeLibrary require(String absent, String... names) {
    String reason = absent + " (" + names[0] + " or " + names[1] + " was not found)";
    return load(names).orElseThrow(() -> new BackendUnavailableException(reason));
  }

  /**
   * Names a function, which is linked at its first call.
   *
   * @param signature the result, a colon, then the parameters: {@code b} for 8 bits, {@code i} for
   *     32, {@code l} for 64 and {@code p} for a pointer or handle
   */
  public Function function(String name, String signature) {
    return new Function(name, signature);
  }

  /** Runs a call that writes at most 64 bits to an address, and returns what it wrote. */
  public static long output(LongConsumer call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment slot = arena.allocate(JAVA_LONG);
      call.accept(slot.address());
      return slot.get(JAVA_LONG, 0);
    }
  }

  /** Reads a C string that the library owns. */
  public static String string(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
  }

  /** A function of the library, with every argument widened to {@code long}. */
  public final class Function {
    private final String name;
    private final String signature;

    // Racing threads link equal handles, and a handle is immutable.
    private @Nullable MethodHandle handle;

    private boolean frequent;

    // Racing threads at worst guard more than one call.
    private boolean guarded = true;

    private Function(String name, String signature) {
      this.name = name;
      this.signature = signature;
    }

    public String name() {
      return name;
    }

    /** Links the function now, which can block, unless that has been done. */
    public MethodHandle link() {
      MethodHandle linked = handle;
      if (linked == null) {
        linked = downcall();
        handle = linked;
      }
      return linked;
    }

    /**
     * Guards only the first call, for a function that takes less time than the guard. Drivers
     * install handlers when they first set something up.
     */
    public Function frequent() {
      frequent = true;
      return this;
    }

    public long call(long... arguments) {
      return guarded ? guard(() -> callUnguarded(arguments)) : callUnguarded(arguments);
    }

    /** Guards several steps as one call of this function, so that nothing blocks between them. */
    public long guard(LongSupplier steps) {
      if (!guarded) {
        return steps.getAsLong();
      }
      long result = SignalGuard.around(steps::getAsLong);
      guarded = !frequent;
      return result;
    }

    public long callUnguarded(long... arguments) {
      try {
        return (long) link().invokeExact(arguments);
      } catch (RuntimeException | Error failure) {
        throw failure;
      } catch (Throwable impossible) {
        throw new LinkageError(name, impossible);
      }
    }

    private MethodHandle downcall() {
      MemorySegment address =
          symbols
              .find(name)
              .orElseThrow(
                  () -> new BackendUnavailableException("the driver is too old: it lacks " + name));
      MemoryLayout[] parameters =
          signature.substring(2).chars().mapToObj(Function::layout).toArray(MemoryLayout[]::new);
      MethodHandle exact =
          Linker.nativeLinker()
              .downcallHandle(
                  address, FunctionDescriptor.of(layout(signature.charAt(0)), parameters));
      MethodType widened =
          MethodType.methodType(long.class, Collections.nCopies(parameters.length, long.class));
      return MethodHandles.explicitCastArguments(exact, widened)
          .asSpreader(long[].class, parameters.length);
    }

    private static MemoryLayout layout(int letter) {
      return switch (letter) {
        case 'b' -> JAVA_BYTE;
        case 'i' -> JAVA_INT;
        default -> JAVA_LONG;
      };
    }
  }
}
