package dev.jetblast.proofs;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.Family;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.gpu.RecordingDriver;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.UnaryOperator;

/** The program that a checker watches. It names each probe and then runs it. */
final class Sweep {
  static final String RUNNING = "running ";

  /** So few that small products reach the large tiles, and persistent blocks take several. */
  private static final int COMPUTE_UNITS = 4;

  private static final String UNOPTIMISED =
      "#define always_inline unused\n#pragma clang optimize off\n";

  /** What to run. The last two plant a fault in a real kernel, for the checker to find. */
  enum Task {
    QUICK("", ""),
    ALL("", ""),
    WITHOUT_BARRIERS("#define SYNCHRONIZE()", "#define SYNCHRONIZE() //"),
    ONE_PAST_THE_END("(name + (name##_offset +", "(name + (1 + name##_offset +");

    private final String right;
    private final String wrong;

    Task(String right, String wrong) {
      this.right = right;
      this.wrong = wrong;
    }

    List<Probe> probes() throws IOException {
      return right.isEmpty()
          ? Probe.list(this == ALL)
          : List.of(new Probe("copy", Call.parse("omatcopy F32 37x19x2 a-transposed"), 0));
    }
  }

  private Sweep() {}

  /** Takes a task, the number of this process, and the number of all that share the task. */
  public static void main(String[] arguments) throws IOException {
    Task task = Task.valueOf(arguments[0]);
    List<Probe> probes = task.probes();
    int step = Integer.parseInt(arguments[2]);
    try (Blas blas = Device.best().open()) {
      Driver driver = Internals.gpu(blas).context().driver();
      for (int index = Integer.parseInt(arguments[1]); index < probes.size(); index += step) {
        if (arrives(probes.get(index), driver.traits())) {
          System.out.println(RUNNING + probes.get(index));
          try {
            run(probes.get(index), task, driver);
          } catch (DriverException failure) {
            System.out.println(failure.getMessage());
          }
        }
      }
    }
  }

  static List<String> familiesBut(String... left) {
    return Family.ALL.stream()
        .map(Family::name)
        .filter(name -> !List.of(left).contains(name))
        .toList();
  }

  /** Whether the family takes the probe on such a device. */
  static boolean arrives(Probe probe, DeviceTraits device) {
    DeviceTraits traits = disguised(device, probe, device.memoryBytes());
    Steering steering = new Steering(probe, traits);
    Blas blas = new RecordingDriver(traits).open();
    Internals.select(blas, steering);
    try (Trial trial = Trial.of(blas, probe.call())) {
      trial.repeat(1);
    }
    return steering.arrived;
  }

  private static void run(Probe probe, Task task, Driver real) {
    // A pool that may keep nothing does not round workspace up, so buffers are made as workspace.
    DeviceTraits traits = disguised(real.traits(), probe, 0);
    UnaryOperator<String> adapted =
        source ->
            traits.language() == DeviceTraits.Language.OPENCL ? forOclgrind(probe, source) : source;
    Arena staging = Arena.ofShared();
    Driver driver =
        proxy(
            Driver.class,
            (_, method, arguments) ->
                switch (method.getName()) {
                  case "traits" -> traits;
                  case "close", "unpin" -> null;
                  // Oclgrind would keep a record for each byte of the staging memory.
                  case "pin" -> new Driver.Pinned(0, staging.allocate((long) arguments[1], 64));
                  case "compile" ->
                      real.compile(
                          (String) arguments[0],
                          adapted.apply((String) arguments[1]).replace(task.right, task.wrong),
                          (int) arguments[2]);
                  default -> method.invoke(real, arguments);
                });
    try (staging;
        GpuContext context = Internals.untuned(driver)) {
      GpuExecutor queue = GpuExecutor.create(context);
      queue.select(new Steering(probe, traits));
      Executor exact =
          proxy(
              Executor.class,
              (_, method, arguments) ->
                  method.getName().equals("allocate")
                      ? queue.workspace((long) arguments[0])
                      : method.invoke(queue, arguments));
      try (Trial trial = Trial.unguarded(Internals.open(exact), probe.call())) {
        trial.check().ifPresent(fault -> System.out.println("wrong result: " + fault));
      }
    }
  }

  /** Keeps the optimiser from writing what Oclgrind cannot interpret. */
  private static String forOclgrind(Probe probe, String source) {
    // The shifts of this family would become an instruction that it lacks.
    String opening = probe.family().equals("copy-lines") ? UNOPTIMISED : "";
    // Without a call in between, the mask becomes a 3-bit product, which it does not wrap.
    String masked = source.replace("position & (width - 1)", "abs(position) & (width - 1)");
    // The count of a partly unrolled loop needs a saturating subtraction, which it lacks too.
    return opening + masked.replace("\"unroll 4\"", "\"unroll 1\"");
  }

  private static DeviceTraits disguised(DeviceTraits real, Probe probe, long memoryBytes) {
    boolean forCpus =
        probe.family().equals("gemm-serial") && real.language() == DeviceTraits.Language.OPENCL;
    return new DeviceTraits(
        real.language(),
        real.name(),
        real.vendor(),
        real.driverVersion(),
        !forCpus,
        memoryBytes,
        COMPUTE_UNITS,
        real.computeCapability(),
        real.groupThreads(),
        real.sharedBytes(),
        real.mostGroups(),
        real.doubles(),
        real.largestAllocation(),
        false);
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    InvocationHandler unwrapping =
        (proxy, method, arguments) -> {
          try {
            return handler.invoke(proxy, method, arguments);
          } catch (InvocationTargetException failure) {
            throw failure.getCause();
          }
        };
    return type.cast(
        Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, unwrapping));
  }
}
