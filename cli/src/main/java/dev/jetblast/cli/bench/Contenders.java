package dev.jetblast.cli.bench;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Operand;
import dev.jetblast.internal.trial.Trial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Those who take part in one case, by name. Only one whose result is right gets a stopwatch. */
final class Contenders implements AutoCloseable {
  final Map<String, Stopwatch> watches = new LinkedHashMap<>();
  final Map<String, String> problems = new LinkedHashMap<>();
  final Map<String, Double> errors = new LinkedHashMap<>();
  final List<Trial> trials = new ArrayList<>();

  void enterJetblast(String name, Case row, Noise noise) {
    Trial trial = prepare(row, noise);
    check(name, row, trial, row.has(Case.REBUILT) ? rebuilding(trial) : trial.action());
  }

  void enterPeer(Peer peer, Case row, Noise noise) {
    List<Function<Trial, SolverBinding.Method>> methods = SolverBinding.of(peer, row.call());
    if (!methods.isEmpty()) {
      enterFastest(peer.kind().title, row, noise, methods);
      return;
    }
    if (peer.kind() == Peer.Kind.CUSOLVER && !row.call().routine().name().equals("potrf")) {
      return;
    }
    Trial trial = prepare(row, noise);
    try {
      if (peer.kind() == Peer.Kind.CLBLAST && row.has(Case.TUNED_CLBLAST)) {
        TunedClblast.apply(peer);
      }
      (peer.kind().backend == Backend.CPU
              ? CblasBinding.of(peer, trial, row).or(() -> LapackBinding.of(peer, trial))
              : Binding.of(peer, trial))
          .ifPresent(call -> check(peer.kind().title, row, trial, call));
    } catch (Library.RefusedException refused) {
      problems.put(peer.kind().title, "refused (" + refused.getMessage() + ")");
    }
  }

  /** Of a peer's methods, the fastest that gives a right result takes part. */
  private void enterFastest(
      String name, Case row, Noise noise, List<Function<Trial, SolverBinding.Method>> methods) {
    List<Stopwatch> right = new ArrayList<>();
    for (Function<Trial, SolverBinding.Method> binding : methods) {
      try {
        Trial trial = prepare(row, noise);
        SolverBinding.Method method = binding.apply(trial);
        Runnable restore = trial.isInPlace() ? trial.restorer() : () -> {};
        method.prepare().run();
        Runnable both =
            () -> {
              restore.run();
              method.prepare().run();
            };
        check(name, row, trial, method.call(), both);
        Optional.ofNullable(watches.remove(name)).ifPresent(right::add);
      } catch (Library.RefusedException | DriverException refused) {
        // A method may ask for more workspace than the device has.
        problems.put(name, "refused (" + refused.getMessage() + ")");
      }
    }
    if (!right.isEmpty()) {
      right.forEach(watch -> watch.warmUp(1e-9, 1e-9));
      watches.put(name, Collections.min(right, Comparator.comparingDouble(Stopwatch::estimate)));
      problems.remove(name);
    }
  }

  private Trial prepare(Case row, Noise noise) {
    Trial trial = Trial.on(noise.blas, row.call(), new CaseInputs(row, noise));
    trials.add(trial);
    trial.upload();
    if (row.has(Case.PERIODIC)) {
      // The inputs that the host made have replaced the noise.
      noise.forgetContents();
    }
    return trial;
  }

  private void check(String name, Case row, Trial trial, Runnable call) {
    Runnable restore = trial.isInPlace() && !row.has(Case.UNRESTORED) ? trial.restorer() : null;
    check(name, row, trial, call, restore);
  }

  private void check(
      String name, Case row, Trial trial, Runnable call, @Nullable Runnable restore) {
    trial.blas.finish();
    call.run();
    boolean right;
    if (row.options().get(Case.ERROR_LIMIT) instanceof Double limit) {
      double error = SampledCheck.normwiseError(trial.operand("c"));
      errors.put(name, error);
      right = error < limit;
    } else {
      right = SampledCheck.passes(trial);
    }
    if (right) {
      watches.put(name, new Stopwatch(trial.blas, call, restore));
    } else {
      problems.put(name, "WRONG");
    }
  }

  /** A GEMM by offsets that checks and uploads three lists of offsets and two of factors. */
  private static Runnable rebuilding(Trial trial) {
    Blas blas = trial.blas;
    ElementType type = trial.call.type();
    long n = trial.call.n();
    float[] alphas = trial.operand("alpha").buffer.toFloatArray();
    float[] betas = trial.operand("beta").buffer.toFloatArray();
    List<Operand> operands = Stream.of("a", "b", "c").map(trial::operand).toList();
    var first = operands.stream().map(operand -> operand.buffer.asColumnMajor(n, n)).toList();
    var starts = operands.stream().map(operand -> operand.placement(0).starts()).toList();
    return () -> {
      try (var forA = blas.offsets(starts.get(0));
          var forB = blas.offsets(starts.get(1));
          var forC = blas.offsets(starts.get(2));
          var alpha = blas.upload(type, alphas);
          var beta = blas.upload(type, betas)) {
        blas.gemm(
            alpha.asVector(),
            first.get(0).batch(forA),
            first.get(1).batch(forB),
            beta.asVector(),
            first.get(2).batch(forC));
      }
    };
  }

  @Override
  public void close() {
    for (Trial trial : trials) {
      trial.close();
      trial.blas.finish();
    }
  }
}
