package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;

import dev.jetblast.Backend;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Case.Unit;
import dev.jetblast.cli.bench.Peer.Kind;
import dev.jetblast.cli.bench.Probes.Sum;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The level-1 rows of the suite {@code blas}, in F32. Reductions leave their result on the device.
 */
record VectorCases(long length) {
  private static final ElementType TYPE = F32;
  private static final int CUBLAS_POINTERS_ON_HOST = 0;
  private static final int CUBLAS_POINTERS_ON_DEVICE = 1;

  List<Case> all() {
    return List.of(
        streaming("axpy", 3, site -> axpy(site, length)),
        streaming("copy", 2, this::copy),
        streaming("scal", 2, this::scal),
        streaming("dot", 2, this::dot),
        streaming("nrm2", 1, site -> reduction(site, "nrm2", value -> value * value, Math::sqrt)),
        streaming("asum", 1, site -> reduction(site, "asum", Math::abs, sum -> sum)),
        streaming("amax", 1, this::amax),
        new Case("queued calls F32", "axpy n=64", TYPE, Unit.CALLS, 1, site -> axpy(site, 64)));
  }

  private Case streaming(String label, int passes, Function<Site, Trial> setUp) {
    return new Case(
        "level 1 F32", label, TYPE, Unit.BYTES, (double) passes * length * TYPE.bytes(), setUp);
  }

  private static Probes sums(double alpha, DeviceVector<?> x, double beta, DeviceVector<?> y) {
    Probes probes = new Probes(TYPE);
    for (long index : probes.indices(y.length())) {
      probes.sum(new Complex(alpha, 0), x.slice(index, 1), new Complex(beta, 0), y.slice(index, 1));
    }
    return probes;
  }

  private static Trial axpy(Site site, long length) {
    var x = site.random(TYPE, length).asVector();
    var y = site.random(TYPE, length).asVector();
    return new Trial(sums(0.5, x, 1, y), () -> site.blas.axpy(0.5, x, y))
        .withStandard(TYPE, "axpy", length, 0.5, x.buffer(), 1L, y.buffer(), 1L);
  }

  private Trial copy(Site site) {
    var x = site.random(TYPE, length).asVector();
    var y = site.random(TYPE, length).asVector();
    return new Trial(sums(1, x, 0, y), () -> site.blas.copy(x, y))
        .withStandard(TYPE, "copy", length, x.buffer(), 1L, y.buffer(), 1L);
  }

  private Trial scal(Site site) {
    var x = site.random(TYPE, length).asVector();
    return new Trial(sums(-1, x, 0, x), () -> site.blas.scal(-1, x))
        .withStandard(TYPE, "scal", length, -1.0, x.buffer(), 1L);
  }

  private Trial dot(Site site) {
    var x = site.random(TYPE, length).asVector();
    var y = site.random(TYPE, length).asVector();
    var result = site.zeros(TYPE, 1).asVector();
    double[] xs = x.slice(0, Site.PERIOD).toDoubleArray();
    double[] ys = y.slice(0, Site.PERIOD).toDoubleArray();
    // Against the sum of the terms' sizes any answer would pass, so the scale is that of the sum.
    Probes probes =
        expecting(result, total(index -> xs[index] * ys[index]), Math.sqrt((double) length));
    return withReductions(
        new Trial(probes, () -> site.blas.dot(x, y, result)),
        "dot",
        result.buffer(),
        x.buffer(),
        1L,
        y.buffer(),
        1L);
  }

  private Trial reduction(
      Site site, String routine, DoubleUnaryOperator term, DoubleUnaryOperator finish) {
    var x = site.random(TYPE, length).asVector();
    var result = site.zeros(TYPE, 1).asVector();
    double[] xs = x.slice(0, Site.PERIOD).toDoubleArray();
    double wanted = finish.applyAsDouble(total(index -> term.applyAsDouble(xs[index])));
    Runnable call =
        routine.equals("nrm2") ? () -> site.blas.nrm2(x, result) : () -> site.blas.asum(x, result);
    return withReductions(
        new Trial(expecting(result, wanted, wanted), call),
        routine,
        result.buffer(),
        x.buffer(),
        1L);
  }

  /** The operands repeat, so one period on the host gives the whole sum. */
  private double total(IntToDoubleFunction term) {
    return IntStream.range(0, Site.PERIOD)
        .mapToDouble(index -> term.applyAsDouble(index) * Math.ceilDiv(length - index, Site.PERIOD))
        .sum();
  }

  private Probes expecting(DeviceVector<?> result, double wanted, double magnitude) {
    Probes probes = new Probes(TYPE);
    probes.add(
        () ->
            probes.agrees(
                Probes.valueOf(result), new Sum(wanted, 0, magnitude), magnitude, length));
    return probes;
  }

  private Trial amax(Site site) {
    var x = site.random(TYPE, length);
    int largest = Math.toIntExact(length / 3);
    x.write(largest, new float[] {-2});
    var index = site.indices();
    var theirs = site.zeros(TYPE, 1);
    Probes probes = new Probes(TYPE);
    // The peers write a 32-bit index, which cuBLAS counts from 1.
    probes.add(
        () -> {
          int[] found = new int[1];
          theirs.read(0, MemorySegment.ofArray(found));
          return index.toArray()[0] == largest
              || found[0] == largest + (site.blas.device().backend() == Backend.CUDA ? 1 : 0);
        });
    return withReductions(
        new Trial(probes, () -> site.blas.iamax(x.asVector(), index, 0)), "amax", theirs, x, 1L);
  }

  /** Each peer has its own way to hand over a result. */
  private Trial withReductions(
      Trial trial, String routine, DeviceBuffer<?> result, Object... vectors) {
    return trial
        .with(
            Kind.CLBLAST,
            peer ->
                peer.routine(TYPE, routine, joined(List.of(length, result), vectors, List.of())))
        .with(
            Kind.CUBLAS,
            peer -> {
              Runnable onDevice =
                  peer.function("cublasSetPointerMode_v2", TYPE, CUBLAS_POINTERS_ON_DEVICE);
              Runnable call =
                  peer.routine(TYPE, routine, joined(List.of(length), vectors, List.of(result)));
              Runnable onHost =
                  peer.function("cublasSetPointerMode_v2", TYPE, CUBLAS_POINTERS_ON_HOST);
              return () -> List.of(onDevice, call, onHost).forEach(Runnable::run);
            })
        .with(
            Kind.OPENBLAS,
            peer -> {
              ValueLayout returned =
                  routine.equals("amax") ? ValueLayout.JAVA_INT : ValueLayout.JAVA_FLOAT;
              MethodHandle call =
                  peer.library()
                      .partial(
                          peer.name(TYPE, routine),
                          returned,
                          peer.spell(TYPE, joined(List.of(length), vectors, List.of())));
              MethodHandle store =
                  MethodHandles.insertArguments(
                      returned.varHandle().toMethodHandle(VarHandle.AccessMode.SET),
                      0,
                      result.segment(),
                      0L);
              return MethodHandleProxies.asInterfaceInstance(
                  Runnable.class, MethodHandles.filterReturnValue(call, store));
            });
  }

  private static Object[] joined(List<Object> before, Object[] middle, List<Object> after) {
    return Stream.of(before, List.of(middle), after).flatMap(List::stream).toArray();
  }
}
