package dev.jetblast.internal.cpu.x86;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.cpu.code.ArrayKernel;
import dev.jetblast.internal.cpu.code.Kernel;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.function.Consumer;

/**
 * Machine code in pages of its own, which are never writable and executable at once. They are
 * unmapped when the kernel has become garbage.
 *
 * <p>The call is a critical one. That is cheap and takes heap segments, and like any downcall it
 * keeps the arenas of its arguments from closing.
 */
@SuppressWarnings("restricted")
final class MachineKernel implements Kernel, ArrayKernel {
  private static final long PAGE = 4096;
  private static final int READ_WRITE = 3;
  private static final int READ_EXECUTE = 5;
  private static final int PRIVATE_ANONYMOUS = 0x22;

  /** Linking a new signature takes tens of milliseconds, so the C library is called by this too. */
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS),
              Linker.Option.critical(true));

  /**
   * Calls on arrays have a signature of their own, and so a profile of their own. Once the JIT has
   * seen two arguments share an arena, it no longer drops the objects that wrap arrays.
   */
  private static final class OnArrays {
    static final MethodHandle CALL =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(
                    JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS),
                Linker.Option.critical(true));
  }

  private record Unmapping(long bytes) implements Consumer<MemorySegment> {
    @Override
    public void accept(MemorySegment pages) {
      system("munmap", pages.address(), bytes);
    }
  }

  private final MemorySegment entry;
  private final int numberCount;

  /**
   * Installs code that reads so many numbers.
   *
   * @throws UnsupportedOperationException if the system gives no executable pages
   */
  MachineKernel(byte[] code, int numberCount) {
    this.numberCount = numberCount;
    long bytes = Math.ceilDiv(code.length, PAGE) * PAGE;
    long address = system("mmap", 0, bytes, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
    if (address == -1) {
      throw new UnsupportedOperationException("the system has no page left for machine code");
    }
    entry =
        MemorySegment.ofAddress(address).reinterpret(bytes, Arena.ofAuto(), new Unmapping(bytes));
    entry.copyFrom(MemorySegment.ofArray(code));
    if ((int) system("mprotect", address, bytes, READ_EXECUTE) != 0) {
      throw new UnsupportedOperationException("the system refuses to make a page executable");
    }
  }

  @Override
  public void run(
      MemorySegment a,
      MemorySegment b,
      MemorySegment c,
      MemorySegment d,
      MemorySegment e,
      long[] numbers) {
    requireAll(numbers);
    call(entry, a, b, c, d, e, ofArray(numbers));
  }

  @Override
  public void runWrapped(
      MemorySegment a,
      MemorySegment b,
      MemorySegment c,
      MemorySegment d,
      long[] numbers,
      MemorySegment wrapped) {
    requireAll(numbers);
    call(entry, a, b, c, d, NULL, wrapped);
  }

  /** The JIT drops segments only if they are made in the very method that invokes the handle. */
  @Override
  public void runOnArrays(Object a, Object b, Object c, long[] numbers) {
    requireAll(numbers);
    try {
      var _ =
          a instanceof double[] doubles
              ? (long)
                  OnArrays.CALL.invokeExact(
                      entry,
                      ofArray(doubles),
                      ofArray((double[]) b),
                      ofArray((double[]) c),
                      0L,
                      0L,
                      ofArray(numbers))
              : (long)
                  OnArrays.CALL.invokeExact(
                      entry,
                      ofArray((float[]) a),
                      ofArray((float[]) b),
                      ofArray((float[]) c),
                      0L,
                      0L,
                      ofArray(numbers));
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  private void requireAll(long[] numbers) {
    if (numbers.length < numberCount) {
      throw new IllegalArgumentException(numbers.length + " numbers, not " + numberCount);
    }
  }

  /** Calls a function of the C library that takes up to six integers and returns at once. */
  static long system(String name, long... arguments) {
    MemorySegment[] words = new MemorySegment[6];
    for (int index = 0; index < words.length; index++) {
      words[index] = MemorySegment.ofAddress(index < arguments.length ? arguments[index] : 0);
    }
    MemorySegment function = Linker.nativeLinker().defaultLookup().findOrThrow(name);
    return call(function, words[0], words[1], words[2], words[3], words[4], words[5]);
  }

  private static long call(
      MemorySegment function,
      MemorySegment a,
      MemorySegment b,
      MemorySegment c,
      MemorySegment d,
      MemorySegment e,
      MemorySegment f) {
    try {
      return (long) CALL.invokeExact(function, a, b, c, d, e, f);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  /** A downcall throws no checked exception. */
  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }
}
