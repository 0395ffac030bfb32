package dev.jetblast.cli.bench;

import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Call.Form.B_TRANSPOSED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Library.Open;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Format;
import dev.jetblast.internal.trial.MatrixShape;
import dev.jetblast.internal.trial.Placement;
import dev.jetblast.internal.trial.Trial;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The call of a CBLAS on the host that does what a trial does, on its operands. */
final class CblasBinding {
  /**
   * The arguments of each routine. A small letter is an operand with its leading dimension or
   * increment, which packed storage lacks. {@link #argument} explains the others.
   */
  private static final Map<String, String> ARGUMENTS =
      table(
          "axpy: M alpha x y",
          "copy swap dot dotu dotc: M x y",
          "scal: M alpha x",
          "rot: M x y cos sin",
          "rotm: M x y h",
          "nrm2 asum iamax: M x",
          "gemv: layout TA stored alpha a x beta y",
          "gbmv: layout TA stored diagonals alpha a x beta y",
          "symv hemv spmv hpmv: layout UA M alpha a x beta y",
          "sbmv hbmv: layout UA M band alpha a x beta y",
          "trmv trsv tpmv tpsv: layout UA TA diagonal M a x",
          "tbmv tbsv: layout UA TA diagonal M band a x",
          "ger geru gerc: layout M N alpha x y a",
          "syr spr her hpr: layout UA M real-alpha x a",
          "syr2 spr2 her2 hpr2: layout UA M alpha x y a",
          "gemm: layout TA TB M N K alpha a b beta c",
          "gemmt: layout UC TA TB M K alpha a b beta c",
          "symm hemm: layout side UA b-sides alpha a b beta c",
          "syrk: layout UC TA M K alpha a beta c",
          "herk: layout UC TA M K real-alpha a real-beta c",
          "syr2k: layout UC TA M K alpha a b beta c",
          "her2k: layout UC TA M K alpha a b real-beta c",
          "trmm trsm: layout side UA TA diagonal b-sides alpha a b");

  /** The buffer of the builds that come with NumPy and SciPy, which is the smallest on x86-64. */
  private static final long OPENBLAS_BUFFER_BYTES = 32L << 20;

  /** The most elements by which OpenBLAS pads a vector in its buffer. */
  private static final int OPENBLAS_PADDING = 1024;

  private final Peer peer;
  private final Trial trial;
  private final Call call;
  private final String routine;
  private final boolean onLeft;
  private final boolean isDouble;

  private CblasBinding(Peer peer, Trial trial, Case row) {
    this.peer = peer;
    this.trial = trial;
    call = trial.call;
    routine = call.routine().name();
    onLeft = row.options().getOrDefault("left", true).equals(true);
    isDouble = call.type() == ElementType.F64 || call.type() == ElementType.C64;
  }

  private static Map<String, String> table(String... lines) {
    Map<String, String> table = new HashMap<>();
    for (String line : lines) {
      String[] sides = line.split(": ", -1);
      Arrays.stream(sides[0].split(" ", -1)).forEach(name -> table.put(name, sides[1]));
    }
    return table;
  }

  /** Whether CBLAS has a routine for a type. */
  static boolean has(String routine, ElementType type) {
    return ARGUMENTS.containsKey(routine)
        && !Format.isNarrow(type)
        && !(type.isComplex() && routine.matches("rotm|s[ybp](mv|r|r2)"));
  }

  /** Empty if the peer has no such call. */
  static Optional<Runnable> of(Peer peer, Trial trial, Case row) {
    Call call = trial.call;
    String routine = call.routine().name();
    boolean takesBatch = routine.equals("gemm") && !call.has(Call.Form.LISTED);
    return has(routine, call.type()) && (call.batch() == 1 || takesBatch)
        ? Optional.of(new CblasBinding(peer, trial, row).bind())
        : Optional.empty();
  }

  /**
   * OpenBLAS sums a band product in a buffer of a fixed size, which it does not check. Each thread
   * puts a whole vector there, and in {@code gbmv} and {@code tbmv} all threads share one buffer.
   */
  static boolean overrunsOpenBlas(Call call, int threads) {
    int vectors =
        switch (call.routine().name()) {
          case "gbmv", "tbmv" -> threads;
          case "sbmv", "hbmv" -> 1;
          default -> 0;
        };
    long length = Math.max(call.m(), call.n()) + OPENBLAS_PADDING;
    return vectors * length * call.type().bytes() > OPENBLAS_BUFFER_BYTES;
  }

  private Runnable bind() {
    if (peer.kind() == Peer.Kind.OPENBLAS
        && overrunsOpenBlas(call, Runtime.getRuntime().availableProcessors())) {
      throw new Library.RefusedException("could overrun its buffer");
    }
    List<Object> arguments = new ArrayList<>();
    for (String word : Objects.requireNonNull(ARGUMENTS.get(routine)).split(" ", -1)) {
      arguments.addAll(argument(word));
    }
    if (routine.matches("dot[uc]")) {
      arguments.add(trial.operand("result").buffer);
    }
    List<Object> converted = peer.convert(call.type(), arguments.toArray());
    if (call.batch() > 1) {
      return loop(peer.library().partial(symbol(), converted));
    }
    return switch (routine) {
      case "iamax" -> storing(JAVA_INT, converted, Binding.integers(trial, "index", false));
      case "dot", "nrm2", "asum" ->
          storing(isDouble ? JAVA_DOUBLE : JAVA_FLOAT, converted, trial.operand("result").buffer);
      default -> peer.library().bind(symbol(), false, converted);
    };
  }

  private String symbol() {
    String real = isDouble ? "d" : "s";
    String own = !call.type().isComplex() ? real : isDouble ? "z" : "c";
    String realToo = call.type().isComplex() ? real : "";
    return "cblas_"
        + switch (routine) {
          case "iamax" -> "i" + own + "amax";
          case "nrm2", "asum" -> realToo + own + routine;
          case "rot" -> own + realToo + routine;
          case "dotu", "dotc" -> own + routine + "_sub";
          default -> own + routine;
        };
  }

  private List<?> argument(String word) {
    boolean transposed = call.has(A_TRANSPOSED);
    return switch (word) {
      case "layout" -> List.of(102);
      case "TA" -> List.of(transposed ? 112 : 111);
      case "TB" -> List.of(call.has(B_TRANSPOSED) ? 112 : 111);
      case "UA" -> List.of(shape("a").lower() != transposed ? 122 : 121);
      case "UC" -> List.of(shape("c").lower() ? 122 : 121);
      case "diagonal" -> List.of(131);
      case "side" -> List.of(onLeft ? 141 : 142);
      case "M" -> List.of(call.m());
      case "N" -> List.of(call.n());
      case "K" -> List.of(call.k());
      case "stored" -> pair(call.m(), call.n(), transposed);
      case "b-sides" -> pair(call.m(), call.n(), !onLeft);
      case "diagonals" -> pair(shape("a").below(), shape("a").above(), transposed);
      case "band" -> List.of(Math.max(shape("a").below(), shape("a").above()));
      case "alpha", "beta" -> List.of(trial.factor(word).real());
      case "real-alpha" -> List.of(real("alpha"));
      case "real-beta" -> List.of(real("beta"));
      case "cos" -> List.of(real("c"));
      case "sin" -> List.of(real("s"));
      case "h" -> List.of(rotation());
      default -> operand(word);
    };
  }

  private static List<Long> pair(long first, long second, boolean swapped) {
    return swapped ? List.of(second, first) : List.of(first, second);
  }

  private MatrixShape shape(String name) {
    return trial.operand(name).placement(0).shape;
  }

  private List<?> operand(String name) {
    Placement placement = trial.operand(name).placement(0);
    Object start = call.batch() > 1 ? Open.POINTER : trial.operand(name).buffer;
    return placement.shape.storage() == MatrixShape.Storage.PACKED
        ? List.of(start)
        : List.of(start, placement.leading);
  }

  private Peer.Real real(String name) {
    return new Peer.Real(trial.factor(name).real());
  }

  /** The flag of a full matrix, and that matrix by columns. */
  private DeviceBuffer<?> rotation() {
    DeviceBuffer<?> h = trial.allocate(call.type(), 5);
    List<String> names = List.of("h11", "h21", "h12", "h22");
    h.write(0, new double[] {-1});
    h.write(1, names.stream().mapToDouble(name -> trial.factor(name).real()).toArray());
    return h;
  }

  private Runnable storing(ValueLayout returned, List<Object> arguments, DeviceBuffer<?> result) {
    MemorySegment place = result.segment();
    MethodHandle store =
        MethodHandles.insertArguments(
            returned.varHandle().toMethodHandle(VarHandle.AccessMode.SET), 0, place, 0L);
    MethodHandle function = peer.library().partial(symbol(), returned, arguments);
    return MethodHandleProxies.asInterfaceInstance(
        Runnable.class, MethodHandles.filterReturnValue(function, store));
  }

  /** A call for each item of a batch. */
  private Runnable loop(MethodHandle gemm) {
    long a = trial.operand("a").buffer.segment().address();
    long b = trial.operand("b").buffer.segment().address();
    long c = trial.operand("c").buffer.segment().address();
    long aStep = call.m() * call.k() * call.type().bytes();
    long bStep = call.k() * call.n() * call.type().bytes();
    long cStep = call.m() * call.n() * call.type().bytes();
    return () -> {
      try {
        for (long item = 0; item < call.batch(); item++) {
          int _ = (int) gemm.invokeExact(a + item * aStep, b + item * bStep, c + item * cStep);
        }
      } catch (Throwable impossible) {
        throw new LinkageError("gemm", impossible);
      }
    };
  }
}
