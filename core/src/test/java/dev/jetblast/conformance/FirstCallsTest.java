package dev.jetblast.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Programs;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every routine at once, as the first calls of a JVM. The threads then meet while classes are
 * initialised, kernels are compiled and caches are filled.
 */
@EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
class FirstCallsTest {
  private static final String RIGHT = "all calls were right";

  @OnEveryAccelerator
  void onAnAccelerator(Device device) throws Exception {
    run(Map.of("JETBLAST_DEVICE", device.id()), Rig.SEED);
  }

  @ParameterizedTest
  @MethodSource("dev.jetblast.internal.cpu.BackEndsTest#backEnds")
  void onABackEndOfTheHost(String backEnd) throws Exception {
    for (int round = 0; round < 4; round++) {
      run(Map.of("JETBLAST_DEVICE", "cpu", "JETBLAST_CPU", backEnd), Rig.SEED + round);
    }
  }

  private static void run(Map<String, String> environment, long seed) throws Exception {
    String output =
        Programs.runJava(
            environment,
            "--add-modules=jdk.incubator.vector",
            "-Xmn128m",
            "-Djetblast.seed=" + seed,
            FirstCallsTest.class.getName());
    assertThat(output).contains(RIGHT);
  }

  /** Half of the threads are virtual, and two in three share one queue. */
  public static void main(String[] arguments) throws Exception {
    Device device = Device.best();
    List<Call> calls = new ArrayList<>(EveryRoutine.calls(device));
    Collections.shuffle(calls, new Random(Rig.SEED));
    Phaser start = new Phaser(calls.size());
    List<FutureTask<?>> checks = new ArrayList<>();
    try (Blas shared = device.open()) {
      for (Call call : calls) {
        int index = checks.size();
        Blas blas = index % 3 == 0 ? device.open() : shared;
        Rig rig = new Rig(new Target(device, call.type()), blas);
        rig.reseed(index);
        FutureTask<?> check = new FutureTask<>(() -> check(rig, call, start), null);
        checks.add(check);
        (index % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform().daemon()).start(check);
      }
      for (FutureTask<?> check : checks) {
        check.get();
      }
    }
    System.out.println(RIGHT);
  }

  private static void check(Rig rig, Call call, Phaser start) {
    start.arriveAndAwaitAdvance();
    try (Trial trial = rig.trial(call, false)) {
      rig.check(trial);
    }
  }
}
