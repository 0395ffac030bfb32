package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The family of {@code reduce.cl}.
 *
 * @param precision that of the first array that is not broadcast
 * @param doubleSums whether that has single precision or less, and the arithmetic double
 * @param shortLength the length of lines of which each thread takes several, or else 0
 * @param across whether a pack has an element of several lines; see {@code across_lines.h}
 */
public record ReduceKernel(
    Precision precision,
    Kind kind,
    int width,
    boolean doubleSums,
    Precision resultPrecision,
    KernelFormula formula,
    boolean oneLine,
    int shortLength,
    boolean across)
    implements Variant<Reduce, Streaming> {

  /** The bytes that a thread should have in flight. */
  private static final int FLIGHT_BYTES = 64;

  /**
   * Lines whose elements are adjacent are short under so many bytes, or under twice as many if they
   * fill no whole packs.
   */
  private static final int SHORT_BYTES = 32;

  /** Lines that lie side by side are short up to so many elements. */
  private static final int SHORT_LENGTH = 64;

  /** A short line is taken in equal turns of up to so many elements. */
  private static final int SHORT_DEPTH = 8;

  /** With fewer lines, a kernel of their own would not repay its compile. */
  private static final int FEWEST_SHORT_LINES = 1024;

  /** Each line in a pack takes registers for its partial result. */
  private static final int MOST_LINES_IN_PACK = 4;

  /** The smallest group that has room for the lanes of such packs. */
  private static final int FEWEST_THREADS_ACROSS = 16;

  public static Optional<Variant<Reduce, ?>> of(Reduce operation, DeviceTraits device) {
    View results = operation.results();
    View main = operation.mainInput();
    boolean sideBySide = operation.liesSideBySide();
    boolean shortLines = hasShortLines(operation);
    List<Argument> inputs = operation.inputs();
    Indexing along =
        Indexing.of(
            inputs, operation.length(), results, shortLines || sideBySide ? 1 : Indexing.ANY_WIDTH);
    Optional<Indexing> inPacks =
        sideBySide && along.rank() == 2 && !along.huge()
            ? indexingAcross(operation, device)
            : Optional.empty();
    boolean across = inPacks.isPresent();
    Indexing indexing = inPacks.orElse(along);
    View shape = across ? main.transposed() : results;
    KernelFormula formula =
        KernelFormula.of(
                operation.expression(),
                operation.arithmetic(),
                indexing,
                inputs(operation, across),
                view -> indexing.accessOf(view, shape))
            .writing(results, Access.BY_COLUMN);
    return Optional.of(
        new ReduceKernel(
            main.precision(),
            operation.kind(),
            indexing.width(),
            operation.arithmetic().isDouble() && !main.precision().isDouble(),
            results.precision(),
            formula,
            indexing.rank() == 1,
            shortLines ? (int) operation.length() : 0,
            across));
  }

  private static boolean hasShortLines(Reduce operation) {
    if (operation.lines() < FEWEST_SHORT_LINES || operation.length() == 0) {
      return false;
    }
    long bytes = operation.length() * operation.mainInput().precision().bytes();
    return operation.liesSideBySide()
        ? operation.length() <= SHORT_LENGTH
        : bytes < (bytes % Alignment.PACK_BYTES == 0 ? SHORT_BYTES : 2 * SHORT_BYTES);
  }

  private static Optional<Indexing> indexingAcross(Reduce operation, DeviceTraits device) {
    if (operation.length() <= SHORT_LENGTH
        || operation.lines() < 2 * MOST_LINES_IN_PACK
        || device.threads() < FEWEST_THREADS_ACROSS) {
      return Optional.empty();
    }
    View shape = operation.mainInput().transposed();
    return Optional.of(
            Indexing.of(inputs(operation, true), operation.lines(), shape, MOST_LINES_IN_PACK))
        .filter(indexing -> indexing.width() > 1);
  }

  private static List<Argument> inputs(Reduce operation, boolean across) {
    return across
        ? operation.inputs().stream().map(Argument::transposed).toList()
        : operation.inputs();
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    int best =
        shortLines()
            ? Math.ceilDiv(shortLength, Math.ceilDiv(shortLength, SHORT_DEPTH))
            : loadsInFlight();
    if (width > 1 && !across) {
      best = formula.inputBytes() > 2 * precision.bytes() ? 2 : oneLine ? 4 : Math.max(2, best);
    }
    return Streaming.list(device, this, best, 4, 8, 2, 16).stream()
        .filter(each -> !across || each.groupThreads() >= FEWEST_THREADS_ACROSS)
        .distinct()
        .toList();
  }

  private boolean shortLines() {
    return shortLength > 0;
  }

  /** Each takes a register at least. */
  private int loadsInFlight() {
    int bytes = width * Math.max(formula.inputBytes(), 1);
    return Integer.highestOneBit(Math.clamp(FLIGHT_BYTES / bytes, 2, 16));
  }

  private int linesForEachThread(Streaming configuration) {
    return shortLines() ? Math.max(1, loadsInFlight() / configuration.depth()) : 1;
  }

  private int sums() {
    return kind == Kind.NORM ? 3 : kind == Kind.DOT ? formula.arithmetic.components() : 1;
  }

  private int partialBytes() {
    return kind.findsIndex() ? 2 * Long.BYTES : sums() * formula.arithmetic.real().bytes();
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    return new Source(
        "formula/reduce.cl",
        threads,
        shortLines() ? 0 : threads * (across ? width : 1) * partialBytes(),
        // A long formula would spill under a cap on its registers.
        formula.expression.onlyMoves() ? ReducePlan.RESIDENT_GROUPS : 1,
        configuration,
        new Constant("precision", formula.arithmetic),
        new Constant("formula", formula),
        new Constant("kind", kind),
        new Constant("findsIndex", kind.findsIndex()),
        new Constant("findsExtreme", kind.findsExtreme()),
        new Constant("negates", kind.negates()),
        new Constant("sums", sums()),
        new Constant("shortLength", shortLength),
        new Constant("across", across),
        new Constant("lines", linesForEachThread(configuration)));
  }

  @Override
  public void launch(Reduce operation, Streaming configuration, Launcher launcher) {
    long lines = operation.lines();
    if (shortLines()) {
      addSizes(operation, launcher);
      formula.addArguments(operation.inputs(), List.of(operation.results()), launcher);
      launcher.launch(
          Math.ceilDiv(lines, linesForEachThread(configuration) * configuration.groupThreads()));
      return;
    }
    ReducePlan.Planner planner =
        new ReducePlan.Planner(
            operation,
            formula.indexing,
            configuration,
            launcher.device().computeUnits(),
            launcher.executor().workspaceShare() / partialBytes());
    ReducePlan plan = across ? planner.across() : planner.along();
    if (plan.parts() == 1) {
      launchPass(operation, plan, false, null, launcher);
      return;
    }
    try (Memory partials = launcher.executor().workspace(lines * plan.parts() * partialBytes())) {
      launchPass(operation, plan, false, partials, launcher);
      launchPass(operation, plan.merging(configuration), true, partials, launcher);
    }
  }

  private void launchPass(
      Reduce operation,
      ReducePlan plan,
      boolean second,
      @Nullable Memory partials,
      Launcher launcher) {
    addSizes(operation, launcher)
        .int64("length", operation.length())
        .flag("second_pass", second)
        .flag("side_by_side", plan.sideBySide())
        .int32("lanes", plan.lanes())
        .int32("slots", plan.slots())
        .int32("pack_lanes", plan.packLanes())
        .int32("parts", plan.parts())
        .int32("part_length", plan.partLength())
        .pointer("part_results", partials)
        .number("start", Scalar.of(operation.start(), 0), formula.arithmetic.real());
    formula.addArguments(inputs(operation, across), List.of(operation.results()), launcher);
    launcher.launch(Math.ceilDiv(operation.lines(), plan.slots()) * (second ? 1 : plan.parts()));
  }

  private static Launcher addSizes(Reduce operation, Launcher launcher) {
    return launcher
        .int64("columns", operation.results().columns())
        .int64("line_count", operation.lines());
  }
}
