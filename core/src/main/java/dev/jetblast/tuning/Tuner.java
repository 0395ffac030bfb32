package dev.jetblast.tuning;

import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import dev.jetblast.internal.store.CodeCache;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Workload;
import dev.jetblast.internal.tuner.KernelSearch;
import dev.jetblast.internal.tuner.Search;
import dev.jetblast.internal.tuner.Target;
import dev.jetblast.internal.tuner.Task;
import dev.jetblast.internal.tuner.Workloads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A device and a selection of calls, whose kernels can be tuned, compiled ahead of use, or read and
 * overridden. Instances are immutable and may be shared between threads.
 *
 * {@snippet :
 * Tuner tuner = Tuner.of(Device.best()).types(F32).shapes(new Shape(24, 24, 24, 50_000));
 * System.out.println(tuner.tune(Duration.ofSeconds(30)));
 * }
 */
public final class Tuner {
  private final Device device;
  private final Target target;
  private final List<Routine> routines;
  private final List<ElementType> types;
  private final List<Shape> shapes;

  private Tuner(
      Device device, List<Routine> routines, List<ElementType> types, List<Shape> shapes) {
    this.device = device;
    this.routines = routines;
    this.types = types;
    this.shapes = shapes;
    target = Target.of(device);
  }

  /**
   * Selects calls of every type and shape class that between them run every kernel family.
   *
   * @param device the device
   * @return the tuner
   */
  public static Tuner of(Device device) {
    return new Tuner(device, List.of(), List.of(), List.of());
  }

  /**
   * Selects routines.
   *
   * @param names BLAS names without the precision letter, such as {@code gemm} or {@code spmv};
   *     none for the usual ones
   * @return a tuner for these routines
   * @throws IllegalArgumentException if a name is unknown; the message lists all
   */
  public Tuner routines(String... names) {
    return new Tuner(device, Arrays.stream(names).map(Routine::named).toList(), types, shapes);
  }

  /**
   * Selects element types.
   *
   * @param selected the types; none for all that the device supports
   * @return a tuner for these types
   * @throws IllegalArgumentException if the device lacks one
   */
  public Tuner types(ElementType... selected) {
    for (ElementType type : selected) {
      if (!device.supports(type)) {
        throw new IllegalArgumentException(device + " does not support " + type);
      }
    }
    return new Tuner(device, routines, List.of(selected), shapes);
  }

  /**
   * Selects the caller's own shapes, in both layouts and with each transposition, in place of one
   * from each class. Unless routines are selected, they are those of {@code gemm}.
   *
   * @param selected the shapes; none for the classes
   * @return a tuner for these shapes
   */
  public Tuner shapes(Shape... selected) {
    return new Tuner(device, routines, types, List.of(selected));
  }

  /**
   * Lists the kernels of the selected calls, without opening the device.
   *
   * @return the kernels, those of untransposed, column-major calls first
   * @throws IllegalArgumentException if no selected routine takes a selected type, or a shape's
   *     operands could not exist
   */
  public List<Kernel> kernels() {
    return kernels(tasks());
  }

  private List<Kernel> kernels(List<Task> tasks) {
    return tasks.stream().map(task -> new Kernel(target, task)).toList();
  }

  private List<Task> tasks() {
    List<Workload> workloads =
        Workloads.of(
            target,
            routines,
            types,
            shapes.stream()
                .map(shape -> new Workloads.Sizes(shape.m(), shape.n(), shape.k(), shape.batch()))
                .toList());
    if (workloads.isEmpty()) {
      throw new IllegalArgumentException("none of the routines takes any of the types " + types);
    }
    try {
      return Task.of(target, workloads);
    } catch (ArithmeticException overflow) {
      throw new IllegalArgumentException(
          "the sizes of " + shapes + " multiply past 2^63", overflow);
    }
  }

  /**
   * Tunes, as {@link #tune(Duration, BiConsumer)} does with no listener.
   *
   * @param budget the longest that this may take
   * @return the report
   * @throws IllegalArgumentException if the budget is not positive, or as {@link #kernels} does
   * @throws IllegalStateException if no worker process can open the device
   */
  public TuningReport tune(Duration budget) {
    return tune(budget, (_, _) -> {});
  }

  /**
   * Searches for faster parameters, and waits until the search ends or the budget is spent.
   * Candidates run in other processes of this Java, and are checked before they are timed. Each
   * gain is at once saved in the user's profile and used by this process. An interrupt ends the run
   * like the budget, and leaves the thread's flag set. The next run goes on where this one stopped.
   *
   * @param budget the longest that this may take
   * @param progress gets the report so far and the kernel being searched, on the calling thread
   * @return the report
   * @throws IllegalArgumentException if the budget is not positive, or as {@link #kernels} does
   * @throws IllegalStateException if no worker process can open the device
   */
  public TuningReport tune(Duration budget, BiConsumer<TuningReport, Kernel> progress) {
    long start = System.nanoTime();
    Duration allowed = checked(budget);
    List<Task> tasks = tasks();
    List<Kernel> kernels = kernels(tasks);
    Path profile = target.tuning().file();
    List<KernelSearch> searches =
        Search.run(
            target,
            tasks,
            allowed.minusNanos(System.nanoTime() - start),
            (all, current) ->
                progress.accept(
                    new TuningReport(all, kernels, profile), kernels.get(all.indexOf(current))));
    return new TuningReport(searches, kernels, profile);
  }

  /** Caps a budget at one whose nanoseconds fit in a long. */
  static Duration checked(Duration budget) {
    if (!budget.isPositive()) {
      throw new IllegalArgumentException("the budget must be more than 0 seconds");
    }
    return budget.toDays() > 365 ? Duration.ofDays(365) : budget;
  }

  /**
   * Compiles the kernels of the selected calls, in parallel, and waits. They are then loaded in
   * this process, and in the cache on disk for others.
   *
   * @return the number of kernels
   * @throws IllegalArgumentException as {@link #kernels} does
   * @throws DriverException if the compiler fails
   */
  public int warmCache() {
    List<Task> tasks = tasks();
    tasks.parallelStream().forEach(target::warm);
    return tasks.size();
  }

  /**
   * Removes the compiled kernels of all devices from the disk. Running programs are not disturbed,
   * and profiles stay.
   *
   * @return the bytes freed
   * @throws IOException if a file cannot be removed
   */
  public static long clearCache() throws IOException {
    return CodeCache.USER.clear();
  }
}
