package dev.jetblast.conformance;

import dev.jetblast.Internals;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Routine.Level;
import dev.jetblast.internal.trial.Trial;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every routine against its description, in random shapes, layouts and options. The names in
 * -Djetblast.routines, with commas between them, select some.
 */
@Order(1)
class RoutinesTest {
  /** Around a wide load, a work-group's share on a GPU, and a chunk on the host. */
  private static final int[] LENGTHS = {
    0, 1, 2, 3, 7, 8, 9, 63, 256, 1023, 1025, 2047, 2048, 2049, 4097, 16385
  };

  /** Around a wide load, the tiles of GEMM, and the blocks of a triangle. */
  private static final int[] SIDES = {
    0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 40, 41, 63, 64, 65, 127, 128, 129, 136, 200,
    264
  };

  private static final int[] DEPTHS = {0, 1, 2, 3, 7, 8, 16, 17, 31, 32, 33, 40, 65};

  /** A case is drawn again if it has more elements or multiply-adds, for its reference's sake. */
  private static final double MOST_WORK = 80_000;

  /** The limit for the cases that are large on purpose. */
  private static final double MOST_WORK_IF_LARGE = 600_000;

  /** Whether each routine gets only three cases, in one type, which the seed picks. */
  private static final boolean SAMPLE = Boolean.getBoolean("jetblast.sample");

  /** Their kernels are long, so a slow compiler gets each in one type, which the seed picks. */
  private static final Set<String> DECOMPOSITIONS =
      Set.of("geqrf", "orgqr", "ormqr", "gels", "gelss", "inverse", "slogdet", "syev", "gesvd");

  /** So do these, whose kernel the reductions of vectors run in each type. */
  private static final Pattern LINES = Pattern.compile(".*-lines|min|max");

  /** Thrown in place of compiling a kernel that the test cannot afford. */
  private static final class UnaffordableException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /**
   * Rations the kernels of a slow compiler. Once a routine has used up its share, a case runs only
   * if it needs no other kernel.
   */
  private static final class KernelRation implements Selection {
    private final Set<Object> used = new HashSet<>();
    private final int share;
    private boolean usedUp;

    KernelRation(int share) {
      this.share = share;
    }

    void nextCase() {
      usedUp = used.size() >= share;
    }

    @Override
    public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
      if (usedUp && !used.contains(variant)) {
        throw new UnaffordableException();
      }
      used.add(variant);
      return Optional.empty();
    }
  }

  static Stream<Arguments> routines() {
    String names = System.getProperty("jetblast.routines");
    List<Routine> routines =
        names == null ? Routine.ALL : Stream.of(names.split(",", -1)).map(Routine::named).toList();
    // Devices take turns, so that one's cases run while another's compiler is busy.
    return routines.stream()
        .flatMap(
            routine ->
                Targets.all()
                    .filter(target -> routine.runsOn(target.device(), target.type()))
                    .filter(target -> isChosen(routine, target))
                    .map(target -> Arguments.of(routine, target)));
  }

  private static boolean isChosen(Routine routine, Target target) {
    boolean once =
        DECOMPOSITIONS.contains(routine.name()) || LINES.matcher(routine.name()).matches();
    if (!SAMPLE && !(once && target.compilesSlowly() && !DecompositionTest.ALL_TYPES)) {
      return true;
    }
    List<Target> choices =
        Targets.all()
            .filter(each -> each.device().id().equals(target.device().id()))
            .filter(each -> routine.takes().test(each.type()))
            .toList();
    long pick = Routine.ALL.indexOf(routine) + Rig.SEED;
    return !choices.isEmpty() && target.equals(choices.get(Math.floorMod(pick, choices.size())));
  }

  @ParameterizedTest(name = "{0} {1}", allowZeroInvocations = true)
  @MethodSource("routines")
  void agreesWithItsReference(Routine routine, Target target) {
    int cases = routine.takes().test(target.type()) && !SAMPLE ? cases(routine, target) : 3;
    try (Rig rig = new Rig(target)) {
      rig.reseed(routine.name().hashCode());
      if (!target.compilesSlowly()) {
        // A sample has large cases only of products, for which the host has several methods.
        int first = SAMPLE && routine.level() != Level.PRODUCTS ? 3 : 0;
        rig.repeat(cases, index -> check(rig, routine, first + index, !SAMPLE));
        return;
      }
      KernelRation ration =
          new KernelRation(SAMPLE || !Targets.getsAllKernels(target) ? 1 : kernels(routine));
      Internals.select(rig.blas, ration);
      for (int next = 0; next < cases; next++) {
        int index = next;
        ration.nextCase();
        try {
          // The first cases use up the ration, so they must reach the routine's own kernels.
          rig.repeat(1, _ -> check(rig, routine, index, index > 3));
        } catch (UnaffordableException skipped) {
          rig.verify();
        }
      }
    }
  }

  /** How many kernels a slow compiler builds for a routine, in each type. */
  private static int kernels(Routine routine) {
    return switch (routine.name()) {
      case "had" -> 7;
      case "axpy", "gbmv", "gemv" -> 5;
      case "copy", "scal", "swap", "hemm" -> 4;
      case "rot", "rotm", "gerc", "symm", "her2k", "trmm", "trsm" -> 3;
      default -> routine.level() == Level.PRODUCTS ? 1 : 2;
    };
  }

  /** The routines with the most paths get the most. */
  private static int cases(Routine routine, Target target) {
    boolean plenty = Targets.THOROUGH || target.device().isGpu();
    return switch (routine.name()) {
      case "axpy", "gemv" -> 72;
      case "copy", "gbmv", "omatcopy" -> 48;
      case "symm" -> 32;
      default ->
          switch (routine.sizes()) {
            case "m" -> routine.level() == Level.VECTORS || routine.name().endsWith("mv") ? 24 : 15;
            case "mk", "mnkb" -> 18;
            default -> plenty && routine.level() != Level.PRODUCTS ? 48 : 24;
          };
    };
  }

  /**
   * @param degenerate whether sizes and alpha may be zero
   */
  private static void check(Rig rig, Routine routine, int index, boolean degenerate) {
    while (true) {
      Call call = draw(rig, routine, index);
      double most = isLarge(rig, index) ? MOST_WORK_IF_LARGE : MOST_WORK;
      long volume = call.m() * call.n() * call.k() * call.batch();
      // A batch of squares would take hundreds of megabytes before it was found too large.
      boolean squares = routine.level() != Level.VECTORS && routine.sizes().equals("mb");
      if ((squares ? volume * call.m() / 2 : volume) > most || (volume == 0 && !degenerate)) {
        continue;
      }
      try (Trial trial = rig.trial(call, degenerate)) {
        if (trial.bytes() / rig.type.bytes() <= most
            && trial.flops() / (rig.type.isComplex() ? 8 : 2) <= 2 * most) {
          rig.check(trial);
          return;
        }
      }
      // Forgets the notes on the case that was too large.
      rig.verify();
    }
  }

  /** Two cases in seven, a tall one and a wide one. A slow compiler's code gets one such pair. */
  private static boolean isLarge(Rig rig, int index) {
    return (index % 7 == 1 || index % 7 == 2) && (index < 7 || !rig.target.compilesSlowly());
  }

  /** By turns single and batched, and now and then long enough for a sum to be split. */
  private static Call draw(Rig rig, Routine routine, int index) {
    int m = rig.oneOf(routine.level() == Level.VECTORS ? LENGTHS : SIDES);
    int n = rig.oneOf(SIDES);
    boolean rectangular = routine.sizes().contains("n");
    boolean large = isLarge(rig, index);
    if (routine.level() == Level.VECTORS) {
      m = large && index < 7 && !routine.sizes().contains("b") ? 150_001 : m;
    } else if (routine.level() == Level.MATRICES && large && rectangular) {
      int length = rig.oneOf(530, 1030, 1100, 2100, 2500, 4200);
      int width = routine.sizes().contains("k") ? 1 : rig.oneOf(2, 3, 5, 9, 32, 65);
      m = index % 7 == 1 ? length : width;
      n = index % 7 == 1 ? width : length;
    } else if (routine.level() == Level.MATRICES && large && index < 7) {
      // From 512 on, a GPU has a kernel that reads a symmetric matrix once.
      m = index == 1 ? rig.oneOf(512, 530) : 511;
    }
    if (rig.target.compilesSlowly()) {
      m = (int) Math.min(m, routine.smallSide());
      n = (int) Math.min(n, routine.smallSide());
    }
    int most = m * (rectangular ? n : 1) < 300 ? rig.oneOf(131, 301, 700) : 3;
    int batch = index % 2 == 0 ? 1 : rig.oneOf(2, 3, most, most);
    return new Call(routine, rig.type, m, n, rig.oneOf(DEPTHS), batch);
  }
}
