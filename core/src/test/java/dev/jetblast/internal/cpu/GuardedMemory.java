package dev.jetblast.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Memory between two pages that end the process if they are read or written. Linux only. */
public final class GuardedMemory {
  private static final long PAGE = 1 << 14;

  private static final int READ_WRITE = 3;

  @SuppressWarnings("restricted")
  private static final MethodHandle PROTECT =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("mprotect"),
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

  private GuardedMemory() {}

  /** So many bytes that touch the lower page, or else the upper, until they are garbage. */
  @SuppressWarnings("restricted")
  public static MemorySegment allocate(long bytes, boolean atStart) {
    long size = Math.ceilDiv(bytes, PAGE) * PAGE;
    MemorySegment all = Arena.ofAuto().allocate(size + 2 * PAGE, PAGE);
    protect(all, 0);
    return all.asSlice(atStart ? PAGE : PAGE + size - bytes, bytes)
        .reinterpret(Arena.ofAuto(), _ -> protect(all, READ_WRITE));
  }

  private static void protect(MemorySegment all, int access) {
    for (long page : new long[] {all.address(), all.address() + all.byteSize() - PAGE}) {
      try {
        if ((int) PROTECT.invokeExact(page, PAGE, access) != 0) {
          throw new IllegalStateException("mprotect failed");
        }
      } catch (Throwable failure) {
        throw new IllegalStateException(failure);
      }
    }
  }
}
