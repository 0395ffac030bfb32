package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.cli.bench.Peer.Flag.COLUMN_MAJOR;
import static dev.jetblast.cli.bench.Peer.Flag.LEFT;
import static dev.jetblast.cli.bench.Peer.Flag.LOWER;
import static dev.jetblast.cli.bench.Peer.Flag.NON_UNIT;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;
import static dev.jetblast.cli.bench.Peer.Flag.TRANSPOSE;
import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Call.Form.B_TRANSPOSED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Peer.Flag;
import dev.jetblast.cli.bench.Peer.From;
import dev.jetblast.cli.bench.Peer.Kind;
import dev.jetblast.cli.bench.Peer.Wide;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.Indices;
import dev.jetblast.internal.trial.MatrixShape;
import dev.jetblast.internal.trial.Operand;
import dev.jetblast.internal.trial.Placement;
import dev.jetblast.internal.trial.Trial;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The call of a peer on a GPU that does what a trial does, on its operands. In a list of arguments,
 * a string names an operand, and stands for its buffer and its leading dimension or increment.
 */
final class Binding {
  /** CLBlast puts the batch on a grid dimension that ends here. */
  private static final long CLBLAST_MOST_ITEMS = 65_535;

  private static final int CUDA_R_32F = 0;
  private static final int CUDA_R_16F = 2;
  private static final int CUDA_R_16BF = 14;
  private static final int CUBLAS_COMPUTE_32F = 68;
  private static final int CUBLAS_COMPUTE_32F_FAST_TF32 = 77;
  private static final int CUBLAS_GEMM_DEFAULT = -1;
  private static final int CUBLAS_POINTERS_ON_HOST = 0;
  private static final int CUBLAS_POINTERS_ON_DEVICE = 1;

  private final Peer peer;
  private final Trial trial;
  private final ElementType type;
  private final long m;
  private final long n;
  private final long k;
  private final long count;
  private final Flag forA;
  private final Flag forB;

  private Binding(Peer peer, Trial trial) {
    this.peer = peer;
    this.trial = trial;
    Call call = trial.call;
    type = call.type();
    m = call.m();
    n = call.n();
    k = call.k();
    count = call.batch();
    forA = call.has(A_TRANSPOSED) ? TRANSPOSE : NO_TRANSPOSE;
    forB = call.has(B_TRANSPOSED) ? TRANSPOSE : NO_TRANSPOSE;
  }

  /** Empty if the peer has no such call. */
  static Optional<Runnable> of(Peer peer, Trial trial) {
    Binding binding = new Binding(peer, trial);
    String name = trial.call.routine().name();
    if (peer.kind() == Kind.CUSOLVER) {
      return Optional.ofNullable(name.equals("potrf") ? binding.potrf() : null);
    }
    if (trial.call.has(Form.LISTED)) {
      return Optional.ofNullable(peer.kind() == Kind.CLBLAST ? binding.listed(name) : null);
    }
    Runnable own = peer.kind() == Kind.CUBLAS ? binding.cublas(name) : null;
    return Optional.ofNullable(own != null ? own : binding.standard(name));
  }

  /** The calls that every BLAS has. */
  private @Nullable Runnable standard(String name) {
    if (count > 1) {
      return !name.equals("gemm") ? null : strided();
    }
    return switch (name) {
      case "axpy" -> bind(name, m, alpha(), "x", "y");
      case "copy" -> bind(name, m, "x", "y");
      case "scal" -> bind(name, m, alpha(), "x");
      case "dot" -> reduction(name, trial.operand("result").buffer, List.of("x", "y"));
      case "nrm2", "asum" -> reduction(name, trial.operand("result").buffer, List.of("x"));
      case "iamax" ->
          reduction("amax", integers(trial, "index", peer.kind() == Kind.CUBLAS), List.of("x"));
      case "gemv" -> bind(name, COLUMN_MAJOR, forA, storedSides(), alpha(), "a", "x", beta(), "y");
      case "ger" -> bind(name, COLUMN_MAJOR, m, n, alpha(), "x", "y", "a");
      case "symv" -> bind(name, COLUMN_MAJOR, LOWER, m, alpha(), "a", "x", beta(), "y");
      case "trmv", "trsv" -> bind(name, COLUMN_MAJOR, LOWER, NO_TRANSPOSE, NON_UNIT, m, "a", "x");
      case "gemm" -> bind(name, product(), "a", "b", beta(), "c");
      case "symm" -> bind(name, COLUMN_MAJOR, LEFT, LOWER, m, n, alpha(), "a", "b", beta(), "c");
      case "syrk" -> bind(name, COLUMN_MAJOR, LOWER, forA, m, k, alpha(), "a", beta(), "c");
      case "trmm", "trsm" -> bind(name, triangular(), "a", "b");
      default -> null;
    };
  }

  /** The calls that only cuBLAS has, or that differ there. */
  private @Nullable Runnable cublas(String name) {
    return switch (name + (count > 1 ? " batch" : "")) {
      // 16-bit storage with sums in single precision, as Jetblast has it.
      case "gemm", "gemm batch" ->
          Format.isNarrow(type)
              ? gemmEx(type == F16 ? CUDA_R_16F : CUDA_R_16BF, CUBLAS_COMPUTE_32F)
              : null;
      case "gemm-tf32" -> gemmEx(CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
      case "gemm-split" -> gemmEx(CUDA_R_32F, CUBLAS_COMPUTE_32F);
      case "gemm-grouped batch" -> grouped();
      // Its trmm names an output, and works in place if that is the input.
      case "trmm" -> bind(name, triangular(), "a", "b", "b");
      case "gemv batch" ->
          bind(
              "gemvStridedBatched",
              forA,
              storedSides(),
              alpha(),
              from("a", 0),
              from("x", 0),
              beta(),
              from("y", 0),
              count);
      case "trsm batch" ->
          bind("trsmBatched", triangular(), pointers("a"), m, pointers("b"), m, count);
      case "getrf batch" ->
          bind(
              "getrfBatched",
              m,
              pointers("a"),
              m,
              integers(trial, "pivots", true),
              integers(trial, "status", false),
              count);
      default -> null;
    };
  }

  private Runnable potrf() {
    return bind(
        "potrfBatched", LOWER, m, pointers("a"), m, integers(trial, "status", false), count);
  }

  private Runnable listed(String name) {
    if (name.equals("axpy")) {
      return bind("axpyBatched", m, factors("alpha"), offsets("x"), offsets("y"), count);
    }
    List<?> term = List.of(factors("alpha"), offsets("a"), offsets("b"));
    return bind("gemmBatched", sizes(), term, factors("beta"), offsets("c"), count);
  }

  private Runnable strided() {
    long most = peer.kind() == Kind.CLBLAST ? CLBLAST_MOST_ITEMS : count;
    List<Runnable> calls = new ArrayList<>();
    for (long first = 0; first < count; first += most) {
      List<?> operands = List.of(from("a", first), from("b", first), beta(), from("c", first));
      calls.add(bind("gemmStridedBatched", product(), operands, Math.min(most, count - first)));
    }
    return () -> calls.forEach(Runnable::run);
  }

  private Runnable gemmEx(int storage, int arithmetic) {
    Function<String, List<?>> typed =
        name -> {
          Placement placement = trial.operand(name).placement(0);
          List<?> stride = count > 1 ? List.of(new Wide(placement.step)) : List.of();
          return List.of(trial.operand(name).buffer, storage, placement.leading, stride);
        };
    List<?> operands = List.of(typed.apply("a"), typed.apply("b"), beta(), typed.apply("c"));
    List<?> items = count > 1 ? List.of(count) : List.of();
    return peer.function(
        count > 1 ? "cublasGemmStridedBatchedEx" : "cublasGemmEx",
        type,
        flat(product(), operands, items, arithmetic, CUBLAS_GEMM_DEFAULT));
  }

  /** Each product is a group of its own. */
  private Runnable grouped() {
    MemorySegment rows = perItem(item -> shape("c", item).rows());
    MemorySegment columns = perItem(item -> shape("c", item).columns());
    MemorySegment depths = perItem(item -> shape("a", item).columns());
    MemorySegment plain = perItem(_ -> 0);
    List<?> shapes = List.of(plain, plain, rows, columns, depths);
    List<?> term = List.of(factors("alpha"), pointers("a"), rows, pointers("b"), depths);
    List<?> result = List.of(factors("beta"), pointers("c"), rows);
    return bind("gemmGroupedBatched", shapes, term, result, count, perItem(_ -> 1));
  }

  /** Each peer has its own way to leave a result on the device. */
  private Runnable reduction(String name, DeviceBuffer<?> result, List<String> vectors) {
    if (peer.kind() == Kind.CLBLAST) {
      return bind(name, m, result, vectors);
    }
    List<Runnable> calls =
        List.of(
            peer.function("cublasSetPointerMode_v2", type, CUBLAS_POINTERS_ON_DEVICE),
            bind(name, m, vectors, result),
            peer.function("cublasSetPointerMode_v2", type, CUBLAS_POINTERS_ON_HOST));
    return () -> calls.forEach(Runnable::run);
  }

  // Arguments.

  private Runnable bind(String routine, Object... arguments) {
    return peer.function(peer.name(type, routine), type, flat(arguments));
  }

  private Object[] flat(Object... arguments) {
    return Arrays.stream(arguments)
        .flatMap(
            argument ->
                switch (argument) {
                  case List<?> list -> Arrays.stream(flat(list.toArray()));
                  case String name ->
                      Stream.of(
                          trial.operand(name).buffer, trial.operand(name).placement(0).leading);
                  default -> Stream.of(argument);
                })
        .toArray();
  }

  private double alpha() {
    return trial.factor("alpha").real();
  }

  private double beta() {
    return trial.factor("beta").real();
  }

  private List<?> product() {
    return List.of(sizes(), alpha());
  }

  private List<?> sizes() {
    return List.of(COLUMN_MAJOR, forA, forB, m, n, k);
  }

  private List<?> triangular() {
    return List.of(COLUMN_MAJOR, LEFT, LOWER, NO_TRANSPOSE, NON_UNIT, m, n, alpha());
  }

  private List<Long> storedSides() {
    return forA == TRANSPOSE ? List.of(n, m) : List.of(m, n);
  }

  private MatrixShape shape(String name, long item) {
    return trial.operand(name).placement(item).shape;
  }

  /** A strided batch from an item on. */
  private List<?> from(String name, long first) {
    Placement placement = trial.operand(name).placement(0);
    From start = new From(trial.operand(name).buffer, first * placement.step);
    return List.of(start, placement.leading, new Wide(placement.step));
  }

  /** A batch by offsets on the host, as CLBlast takes it. */
  private List<?> offsets(String name) {
    Operand operand = trial.operand(name);
    MemorySegment starts = Arena.ofAuto().allocateFrom(JAVA_LONG, operand.placement(0).starts());
    return List.of(new Wide(operand.buffer.handle()), starts, operand.placement(0).leading);
  }

  private DeviceBuffer<?> pointers(String name) {
    Operand operand = trial.operand(name);
    return pointers(
        trial,
        operand.buffer,
        LongStream.range(0, count).map(item -> operand.position(item, 0, 0)));
  }

  /** A batch by addresses on the device, as NVIDIA's libraries take it. */
  static DeviceBuffer<?> pointers(Trial trial, DeviceBuffer<?> buffer, LongStream starts) {
    long base = buffer.handle();
    long[] addresses = starts.map(start -> base + start * buffer.type().bytes()).toArray();
    DeviceBuffer<?> pointers = trial.allocate(F64, addresses.length);
    pointers.write(0, MemorySegment.ofArray(addresses));
    return pointers;
  }

  /** Room for the peer's 32-bit indices, which the check then reads in place of Jetblast's. */
  static DeviceBuffer<?> integers(Trial trial, String name, boolean fromOne) {
    Indices indices = requireNonNull(trial.indices().get(name));
    DeviceBuffer<?> buffer = trial.allocate(F32, indices.length());
    indices.readFrom(
        () -> {
          int[] found = new int[Math.toIntExact(indices.length())];
          buffer.read(0, MemorySegment.ofArray(found));
          return Arrays.stream(found).mapToLong(index -> fromOne ? index - 1L : index).toArray();
        });
    return buffer;
  }

  /** The factor of each item in F32, on the host. */
  private MemorySegment factors(String name) {
    MemorySegment factors = Arena.ofAuto().allocate(JAVA_FLOAT, count);
    for (long item = 0; item < count; item++) {
      factors.setAtIndex(JAVA_FLOAT, item, (float) trial.factor(name).at(item, 0, 0).real().high());
    }
    return factors;
  }

  private MemorySegment perItem(LongUnaryOperator value) {
    int[] values = LongStream.range(0, count).map(value).mapToInt(Math::toIntExact).toArray();
    return Arena.ofAuto().allocateFrom(JAVA_INT, values);
  }
}
