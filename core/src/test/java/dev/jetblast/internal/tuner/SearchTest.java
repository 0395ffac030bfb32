package dev.jetblast.internal.tuner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.cpu.product.Blocking;
import dev.jetblast.internal.cpu.product.PackedClass;
import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.store.Tuning;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Workload;
import dev.jetblast.internal.tuner.Reply.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The search's decisions, on a made-up device whose times and faults are known. */
class SearchTest {
  private static final List<Blocking> LEGAL = Blocking.legal();

  @TempDir Path folder;

  private final class Model extends ProcessPool {
    final List<Blocking> checked = new ArrayList<>();
    final List<Blocking> timed = new ArrayList<>();
    Function<Blocking, Status> verdict = _ -> Status.DONE;
    ToDoubleFunction<Blocking> seconds = _ -> 1;
    int requestsLeft = Integer.MAX_VALUE;

    Model() {
      super(List.of(), 1, Duration.ZERO, Duration.ZERO);
    }

    @Override
    public Reply ask(Request request, boolean trusted) throws TimeoutException {
      if (requestsLeft-- <= 0) {
        throw new TimeoutException();
      }
      Blocking blocking =
          LEGAL.stream()
              .filter(legal -> Components.text(legal).equals(request.configuration()))
              .findFirst()
              .orElseThrow();
      if (!request.timed()) {
        checked.add(blocking);
        return new Reply(verdict.apply(blocking), "as told");
      }
      assertThat(checked).contains(blocking);
      timed.add(blocking);
      return new Reply(Status.DONE, seconds.applyAsDouble(blocking), "");
    }

    @Override
    public List<Reply> askAll(List<Request> requests) throws TimeoutException {
      List<Reply> replies = new ArrayList<>();
      for (Request request : requests) {
        replies.add(ask(request, false));
      }
      return replies;
    }

    KernelSearch.Findings run() {
      Target target = target(folder);
      return new Search(target, tasks(target), this, folder.resolve("journal"))
          .run((_, _) -> {})
          .getFirst()
          .findings();
    }
  }

  static Target target(Path folder) {
    return new HostTarget(
        Device.of("cpu"), new Tuning(folder, List.of("cpu"), Set.of(PackedClass.FAMILY), false));
  }

  static List<Task> tasks(Target target) {
    return Task.of(
        target,
        List.of(
            new Workload(new Call(Routine.named("gemm"), ElementType.F32, 160, 160, 160, 1), 0)));
  }

  private Record stored() {
    Target target = target(folder);
    return tasks(target).getFirst().kernel().choice(target.tuning().choices()).configuration();
  }

  /** Falls with each step towards the configuration that the cost model ranks last. */
  private static double slope(Blocking blocking) {
    var last = Components.of(LEGAL.getLast()).entrySet();
    return 1
        + 0.2
            * Components.of(blocking).entrySet().stream()
                .filter(entry -> !last.contains(entry))
                .count();
  }

  @Test
  void theSearchClimbsToAnOptimumThatTheCostModelRanksLast() {
    Model model = new Model();
    model.seconds = SearchTest::slope;
    KernelSearch.Findings search = model.run();
    assertThat(stored()).isEqualTo(LEGAL.getLast());
    assertThat(search.before()).isEqualTo(slope(LEGAL.getFirst()));
    assertThat(search.after()).isBetween(0.999, 1.001);
    assertThat(search.over()).isTrue();
    assertThat(folder.resolve("journal")).doesNotExist();
  }

  @Test
  void aWrongCandidateIsNeitherTimedNorStoredHoweverFast() {
    Model model = new Model();
    model.verdict = blocking -> blocking.equals(LEGAL.get(1)) ? Status.WRONG : Status.DONE;
    model.seconds = blocking -> blocking.equals(LEGAL.get(1)) ? 0.1 : 1;
    assertThat(model.run().faults()).singleElement().asString().contains("wrong");
    assertThat(model.timed).isNotEmpty().doesNotContain(LEGAL.get(1));
    assertThat(folder.resolve("cpu.profile")).doesNotExist();
  }

  @Test
  void aWrongDefaultIsReplacedEvenByASlowerCandidate() {
    Model model = new Model();
    model.verdict = blocking -> blocking.equals(LEGAL.getFirst()) ? Status.WRONG : Status.DONE;
    model.seconds = blocking -> blocking.equals(LEGAL.getFirst()) ? 0.1 : 1;
    assertThat(model.run().before()).isNaN();
    assertThat(stored()).isNotEqualTo(LEGAL.getFirst());
  }

  @Test
  void whereNothingIsRightTheSearchEndsAndStoresNothing() {
    Model model = new Model();
    model.verdict = _ -> Status.FAILED;
    assertThat(model.run().after()).isNaN();
    assertThat(model.checked).hasSizeLessThan(10);
    assertThat(folder.resolve("cpu.profile")).doesNotExist();
  }

  @Test
  void noiseWinsNothing() {
    Model model = new Model();
    Random random = new Random(1);
    model.seconds = _ -> Math.exp(0.1 * random.nextGaussian());
    assertThat(model.run().tried()).isGreaterThanOrEqualTo(KernelSearch.MOST_REJECTED);
    assertThat(folder.resolve("cpu.profile")).doesNotExist();
  }

  private static int winsOfAThousand(double gain, double noise) {
    Random random = new Random(2);
    int wins = 0;
    for (int round = 0; round < 1000; round++) {
      PairedTest test = new PairedTest();
      while (!test.isDecided()) {
        test.add(
            gain * Math.exp(noise * random.nextGaussian()),
            Math.exp(noise * random.nextGaussian()));
      }
      wins += test.isFaster() ? 1 : 0;
    }
    return wins;
  }

  @Test
  void aPairedTestTellsGainsFromNoise() {
    assertThat(winsOfAThousand(1, 0.1)).isLessThan(15);
    assertThat(winsOfAThousand(1.01, 0.0001)).isZero();
    assertThat(winsOfAThousand(1.03, 0.005)).isEqualTo(1000);
    assertThat(winsOfAThousand(1.15, 0.1)).isGreaterThan(900);
  }

  @Test
  void aRunThatIsCutShortKeepsItsGainsAndTheNextGoesOn() {
    Model first = new Model();
    first.seconds = SearchTest::slope;
    first.requestsLeft = 100;
    KernelSearch.Findings cut = first.run();
    assertThat(cut.over()).isFalse();
    assertThat(stored()).isEqualTo(cut.best()).isNotEqualTo(LEGAL.getFirst());

    Model second = new Model();
    second.seconds = SearchTest::slope;
    second.run();
    assertThat(second.checked)
        .doesNotContainAnyElementsOf(
            first.checked.subList(0, 5).stream()
                .filter(early -> !early.equals(cut.best()))
                .toList());
    assertThat(stored()).isEqualTo(LEGAL.getLast());
  }
}
