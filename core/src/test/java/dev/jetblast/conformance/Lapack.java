package dev.jetblast.conformance;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.conformance.Reference.Matrix;
import dev.jetblast.internal.trial.Exact;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** OpenBLAS's LAPACK, in complex double for every type. A test that finds none is skipped. */
final class Lapack {
  /** What a factorization leaves; the pivots count from 0. */
  record Outcome(Matrix factors, List<Integer> pivots, int status) {}

  private final SymbolLookup symbols;

  Lapack() {
    SymbolLookup found = null;
    try {
      found = SymbolLookup.libraryLookup("libopenblas.so.0", Arena.global());
    } catch (IllegalArgumentException absent) {
      assumeTrue(false, "OpenBLAS is not installed");
    }
    symbols = found;
  }

  Outcome getrf(int size, Matrix a) {
    Arena arena = Arena.ofAuto();
    MemorySegment order = arena.allocateFrom(JAVA_INT, size);
    MemorySegment elements = store(size, a);
    MemorySegment pivots = arena.allocate(JAVA_INT, size);
    MemorySegment status = arena.allocate(JAVA_INT);
    call("zgetrf_", order, order, elements, order, pivots, status);
    return new Outcome(
        view(size, elements),
        Arrays.stream(pivots.toArray(JAVA_INT)).map(pivot -> pivot - 1).boxed().toList(),
        status.get(JAVA_INT, 0));
  }

  Outcome potrf(int size, boolean lower, Matrix a) {
    Arena arena = Arena.ofAuto();
    MemorySegment order = arena.allocateFrom(JAVA_INT, size);
    MemorySegment elements = store(size, a);
    MemorySegment status = arena.allocate(JAVA_INT);
    call("zpotrf_", arena.allocateFrom(lower ? "L" : "U"), order, elements, order, status);
    return new Outcome(view(size, elements), List.of(), status.get(JAVA_INT, 0));
  }

  private static MemorySegment store(int size, Matrix a) {
    return Arena.ofAuto()
        .allocateFrom(
            JAVA_DOUBLE,
            IntStream.range(0, size * size)
                .mapToObj(index -> a.get(index % size, index / size).toComplex())
                .flatMapToDouble(value -> DoubleStream.of(value.real(), value.imaginary()))
                .toArray());
  }

  private static Matrix view(int size, MemorySegment elements) {
    double[] parts = elements.toArray(JAVA_DOUBLE);
    return (row, column) ->
        Exact.of(parts[2 * (row + column * size)], parts[2 * (row + column * size) + 1]);
  }

  private void call(String name, Object... pointers) {
    MemoryLayout[] layouts =
        Collections.nCopies(pointers.length, ADDRESS).toArray(MemoryLayout[]::new);
    MethodHandle function =
        Linker.nativeLinker()
            .downcallHandle(symbols.findOrThrow(name), FunctionDescriptor.ofVoid(layouts));
    Runnable call =
        MethodHandleProxies.asInterfaceInstance(
            Runnable.class, MethodHandles.insertArguments(function, 0, pointers));
    // OpenBLAS's threaded LU overflows the stack of an ordinary Java thread.
    CompletableFuture.runAsync(call, task -> Thread.ofPlatform().stackSize(64 << 20).start(task))
        .join();
  }
}
