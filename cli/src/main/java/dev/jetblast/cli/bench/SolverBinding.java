package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.cli.bench.Peer.Flag.LOWER;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Peer.From;
import dev.jetblast.cli.bench.Peer.Wide;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The ways in which cuBLAS and cuSOLVER can do a decomposition of real matrices. */
final class SolverBinding {
  private static final int WITH_VECTORS = 1;
  private static final int THIN = 1;
  private static final int CUDA_R_32F = 0;
  private static final int CUDA_R_64F = 1;

  /** The most rows of {@code matinvBatched} and {@code gesvdjBatched}. */
  private static final int LARGEST_SMALL_SIDE = 32;

  private static final long MOST_EIGENPROBLEMS = 200_000;

  /**
   * One way.
   *
   * @param prepare makes the copy of an input that the call overwrites, and is not timed
   */
  record Method(Runnable prepare, Runnable call) {
    Method(Runnable call) {
      this(() -> {}, call);
    }
  }

  private final Peer peer;
  private final Trial trial;
  private final ElementType type;
  private final DeviceBuffer<ElementType> a;
  private final long m;
  private final long n;
  private final long count;

  private SolverBinding(Peer peer, Trial trial) {
    this.peer = peer;
    this.trial = trial;
    type = trial.call.type();
    a = operand("a");
    m = trial.operand("a").placement(0).shape.rows();
    n = trial.operand("a").placement(0).shape.columns();
    count = trial.call.batch();
  }

  /** Each may throw {@link Library.RefusedException}, when it is made or when it is called. */
  static List<Function<Trial, Method>> of(Peer peer, Call call) {
    return methods(peer.kind(), call).stream()
        .map(method -> method.<Trial>compose(trial -> new SolverBinding(peer, trial)))
        .toList();
  }

  private static List<Function<SolverBinding, Method>> methods(Peer.Kind kind, Call call) {
    if (call.type().isComplex()) {
      return List.of();
    }
    boolean small = call.m() <= LARGEST_SMALL_SIDE;
    return switch (kind.title + " " + call.routine().name() + (call.batch() > 1 ? " batch" : "")) {
      case "cuBLAS inverse batch" ->
          small
              ? List.of(SolverBinding::getri, SolverBinding::matinv)
              : List.of(SolverBinding::getri);
      case "cuBLAS geqrf batch" -> List.of(SolverBinding::geqrfBatched);
      case "cuBLAS gels batch" -> List.of(SolverBinding::gelsBatched);
      case "cuSOLVER syev batch" ->
          List.of(SolverBinding::syevjBatched, SolverBinding::syevBatched);
      case "cuSOLVER gesvd batch" -> small ? List.of(SolverBinding::gesvdjBatched) : List.of();
      case "cuSOLVER getrf" -> List.of(SolverBinding::getrf);
      case "cuSOLVER potrf" -> List.of(SolverBinding::potrf);
      case "cuSOLVER geqrf" -> List.of(SolverBinding::geqrf);
      case "cuSOLVER syev" -> List.of(SolverBinding::syevd);
      case "cuSOLVER gesvd" -> List.of(SolverBinding::gesvdj, SolverBinding::gesvdp);
      default -> List.of();
    };
  }

  private Method getri() {
    var factors = trial.allocate(type, a.length());
    var items = items(factors, m * n);
    var pivots = trial.allocate(F32, n * count);
    var inverses = items(operand("inverse"), m * n);
    var info = info();
    Runnable factor = bind("getrfBatched", n, items, n, pivots, info, count);
    Runnable invert = bind("getriBatched", n, items, n, pivots, inverses, n, info, count);
    return onCopy(
        factors,
        () -> {
          factor.run();
          invert.run();
        });
  }

  private Method matinv() {
    var inverses = items(operand("inverse"), m * n);
    return new Method(bind("matinvBatched", n, items(a, m * n), n, inverses, n, info(), count));
  }

  private Method geqrfBatched() {
    var tau = items(operand("tau"), Math.min(m, n));
    return new Method(bind("geqrfBatched", m, n, items(a, m * n), m, tau, slot(), count));
  }

  private Method gelsBatched() {
    var copy = trial.allocate(type, a.length());
    long k = trial.call.k();
    var items = items(copy, m * n);
    var b = items(operand("b"), m * k);
    return onCopy(
        copy, bind("gelsBatched", NO_TRANSPOSE, m, n, k, items, m, b, m, slot(), info(), count));
  }

  private Method syevjBatched() {
    MemorySegment options = create("cusolverDnCreateSyevjInfo");
    List<?> problem = List.of(WITH_VECTORS, LOWER, n, operand("vectors"), n, operand("values"));
    List<?> work = work("syevjBatched", problem, options, count);
    return onCopy(operand("vectors"), bind("syevjBatched", problem, work, info(), options, count));
  }

  /** Its workspace for a million items is more than a GPU has, so it gets them in parts. */
  private Method syevBatched() {
    MemorySegment options = create("cusolverDnCreateParams");
    DeviceBuffer<?> info = info();
    List<Runnable> parts = new ArrayList<>();
    List<?> work = List.of();
    for (long first = 0; first < count; first += MOST_EIGENPROBLEMS) {
      List<?> problem =
          List.of(
              List.of(options, WITH_VECTORS, LOWER, new Wide(n)),
              List.of(dataType(), new From(operand("vectors"), first * n * n), new Wide(n)),
              List.of(dataType(), new From(operand("values"), first * n)),
              dataType());
      Wide items = new Wide(Math.min(MOST_EIGENPROBLEMS, count - first));
      work = first == 0 ? genericWork("syevBatched", problem, items) : work;
      parts.add(generic("syevBatched", problem, work, new From(info, first), items));
    }
    return onCopy(operand("vectors"), () -> parts.forEach(Runnable::run));
  }

  private Method gesvdjBatched() {
    MemorySegment options = create("cusolverDnCreateGesvdjInfo");
    var copy = trial.allocate(type, a.length());
    List<?> problem = List.of(WITH_VECTORS, singularProblem(copy));
    List<?> work = work("gesvdjBatched", problem, options, count);
    return onCopy(copy, bind("gesvdjBatched", problem, work, info(), options, count));
  }

  private Method getrf() {
    List<?> problem = List.of(m, n, a, m);
    var pivots = Binding.integers(trial, "pivots", true);
    return new Method(bind("getrf", problem, work("getrf", problem).getFirst(), pivots, info()));
  }

  private Method potrf() {
    List<?> problem = List.of(LOWER, n, a, n);
    return new Method(bind("potrf", problem, work("potrf", problem), info()));
  }

  private Method geqrf() {
    List<?> problem = List.of(m, n, a, m);
    return new Method(bind("geqrf", problem, operand("tau"), work("geqrf", problem), info()));
  }

  private Method syevd() {
    List<?> problem = List.of(WITH_VECTORS, LOWER, n, operand("vectors"), n, operand("values"));
    return onCopy(operand("vectors"), bind("syevd", problem, work("syevd", problem), info()));
  }

  private Method gesvdj() {
    MemorySegment options = create("cusolverDnCreateGesvdjInfo");
    var copy = trial.allocate(type, a.length());
    List<?> problem = List.of(WITH_VECTORS, THIN, singularProblem(copy));
    return onCopy(copy, bind("gesvdj", problem, work("gesvdj", problem, options), info(), options));
  }

  /** Through the polar decomposition, which is several times as fast as {@code gesvd}. */
  private Method gesvdp() {
    var copy = trial.allocate(type, a.length());
    List<?> problem =
        List.of(
            create("cusolverDnCreateParams"),
            List.of(WITH_VECTORS, THIN, new Wide(m), new Wide(n)),
            List.of(dataType(), copy, new Wide(m)),
            List.of(dataType(), operand("values")),
            List.of(dataType(), operand("u"), new Wide(m)),
            List.of(dataType(), operand("v"), new Wide(n)),
            dataType());
    return onCopy(copy, generic("gesvdp", problem, genericWork("gesvdp", problem), info(), slot()));
  }

  private List<?> singularProblem(DeviceBuffer<?> copy) {
    return List.of(m, n, copy, m, operand("values"), operand("u"), m, operand("v"), n);
  }

  private Method onCopy(DeviceBuffer<ElementType> copy, Runnable call) {
    return new Method(() -> trial.blas.copy(a.asVector(), copy.asVector()), call);
  }

  /** Asks a routine how much workspace it needs, and returns that with its length. */
  private List<?> work(String routine, List<?> problem, Object... after) {
    MemorySegment length = slot();
    bind(routine + "_bufferSize", problem, length, List.of(after)).run();
    int elements = length.get(JAVA_INT, 0);
    return List.of(trial.allocate(type, elements + 1L), elements);
  }

  /** The same for a routine that takes its types as arguments, and workspace on the host too. */
  private List<?> genericWork(String routine, List<?> problem, Object... after) {
    MemorySegment onDevice = slot();
    MemorySegment onHost = slot();
    generic(routine + "_bufferSize", problem, onDevice, onHost, List.of(after)).run();
    long deviceBytes = onDevice.get(JAVA_LONG, 0);
    long hostBytes = onHost.get(JAVA_LONG, 0);
    return List.of(
        trial.allocate(F32, deviceBytes / Float.BYTES + 1),
        new Wide(deviceBytes),
        Arena.ofAuto().allocate(hostBytes + 1, 64),
        new Wide(hostBytes));
  }

  private Runnable generic(String routine, Object... arguments) {
    return peer.function("cusolverDnX" + routine, type, flat(arguments));
  }

  private int dataType() {
    return type == F64 ? CUDA_R_64F : CUDA_R_32F;
  }

  private MemorySegment create(String function) {
    MemorySegment handle = slot();
    peer.library().call(function, handle);
    return MemorySegment.ofAddress(handle.get(JAVA_LONG, 0));
  }

  /** Room on the host for a number that a function returns. */
  private static MemorySegment slot() {
    return Arena.ofAuto().allocate(JAVA_LONG);
  }

  private DeviceBuffer<?> info() {
    return trial.indices().containsKey("status")
        ? Binding.integers(trial, "status", false)
        : trial.allocate(F32, count);
  }

  private DeviceBuffer<ElementType> operand(String name) {
    return trial.operand(name).buffer;
  }

  private DeviceBuffer<?> items(DeviceBuffer<?> buffer, long step) {
    return Binding.pointers(trial, buffer, LongStream.range(0, count).map(item -> item * step));
  }

  private Runnable bind(String routine, Object... arguments) {
    return peer.function(peer.name(type, routine), type, flat(arguments));
  }

  private static Object[] flat(Object... arguments) {
    return Stream.of(arguments)
        .flatMap(
            one -> one instanceof List<?> list ? Stream.of(flat(list.toArray())) : Stream.of(one))
        .toArray();
  }
}
