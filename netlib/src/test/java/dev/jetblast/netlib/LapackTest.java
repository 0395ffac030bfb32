package dev.jetblast.netlib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.netlib.internal.StandIns;
import dev.ludovic.netlib.lapack.LAPACK;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.netlib.util.intW;

/** Our routines against netlib's translation of the reference LAPACK, and the way to the others. */
class LapackTest {
  private static final LAPACK OURS =
      StandIns.lapack(
          () -> {
            throw new AssertionError("forwarded");
          });
  private static final LAPACK F2J = Peers.lapack("F2jLAPACK");

  private static final List<String> ROUTINES =
      """
      getrf m n a lda ipiv info
      getrs trans n nrhs a lda ipiv b ldb info
      getri n a lda ipiv work lwork info
      gesv n nrhs a lda ipiv b ldb info
      potrf uplo n a lda info
      potrs uplo n nrhs a lda b ldb info
      posv uplo n nrhs a lda b ldb info
      pptrf uplo n ap info
      pptrs uplo n nrhs ap b ldb info
      pptri uplo n ap info
      ppsv uplo n nrhs ap b ldb info
      geqrf m n a lda tau work lwork info
      orgqr m n k a lda tau work lwork info
      ormqr side trans m n k a lda tau c ldc work lwork info
      gels trans m n nrhs a lda b ldb work lwork info
      gelsd m n nrhs a lda b ldb s rcond rank work lwork iwork info
      syev jobz uplo n a lda w work lwork info
      syevd jobz uplo n a lda w work lwork iwork liwork info
      gesvd jobu jobvt m n a lda s u ldu vt ldvt work lwork info
      gesdd jobs m n a lda s u ldu vt ldvt work lwork iwork info
      """
          .lines()
          .toList();

  private static final int CASES = Integer.getInteger("jetblast.cases", 8);
  private static final int LARGEST = Integer.getInteger("jetblast.largest", 40);

  private final SplittableRandom random = new SplittableRandom(Long.getLong("jetblast.seed", 1));

  @TestFactory
  Stream<DynamicTest> resultsAgree() {
    return forEachMethod(
        call -> {
          int size = fill(call, random.nextBoolean() ? 5 : LARGEST);
          Invocation.Outcome expected = call.on(F2J, 0);
          askForWorkspace(call);
          Invocation.Outcome actual = call.on(OURS, random.nextInt(4));
          assertThat(expected.failure()).as("%s", call).isNull();
          assertThat(actual.failure()).as("%s", call).isNull();
          expected
              .values()
              .forEach(
                  (name, values) -> compare(call, name, actual.values().get(name), values, size));
        });
  }

  /** F2J is no judge here: where netlib does not check first, it ends the process. */
  @TestFactory
  Stream<DynamicTest> aBadArgumentIsRefusedByItsPosition() {
    return forEachMethod(
        call -> {
          fill(call, 5);
          List<String> names =
              call.arguments.keySet().stream()
                  .filter(name -> name.matches("job.*|uplo|side|trans|[mnk]|nrhs|ld.*"))
                  .toList();
          String name = names.get(random.nextInt(names.size()));
          call.arguments.put(name, call.arguments.get(name) instanceof String ? "X" : -1);
          int position = List.copyOf(call.arguments.keySet()).indexOf(name) + 1;
          Invocation.Outcome outcome = call.on(OURS, 0);
          assertThat(outcome.values().get("info")).as("%s", call).containsExactly(-position);
          assertThat(outcome.failure())
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessage(
                  "** On entry to '%s' parameter number %s had an illegal value",
                  call.method.getName().toUpperCase(Locale.ROOT), position);
        });
  }

  @Test
  void infoNamesTheStepThatFailed() {
    for (int n : new int[] {3, 40}) {
      for (LAPACK lapack : List.of(F2J, OURS)) {
        double[] a = new double[n * n];
        Arrays.setAll(a, index -> index % (n + 1) == 0 && index != n + 1 ? 1 : 0);
        intW info = new intW(0);
        lapack.dgetrf(n, n, a.clone(), n, new int[n], info);
        assertThat(info.val).isEqualTo(2);
        lapack.dpotrf("L", n, a.clone(), n, info);
        assertThat(info.val).isEqualTo(2);
        double[] b = new double[n];
        b[0] = 5;
        lapack.dppsv("U", n, 1, Arrays.copyOf(new double[] {4, 2, 1}, n * n), b, n, info);
        assertThat(info.val).isEqualTo(2);
        assertThat(b[0]).isEqualTo(5);
      }
    }
  }

  /** The upper triangle with one right-hand side has a kernel of its own, up to 256 rows. */
  @Test
  void packedSystemsAsSparkPosesThemAgree() {
    for (int n : new int[] {1, 2, 7, 16, 17, 33, 64, 256, 257}) {
      int length = n * (n + 1) / 2;
      // The triangle and the right-hand side, with an element before, between and after them.
      double[] expected = random.doubles(length + n + 3, -1, 1).toArray();
      for (int size = 1; size <= n; size++) {
        expected[size * (size + 1) / 2] += n + 1;
      }
      double[] doubles = expected.clone();
      float[] floats = new float[doubles.length];
      for (int index = 0; index < floats.length; index++) {
        floats[index] = (float) doubles[index];
      }
      intW info = new intW(0);
      F2J.dppsv("U", n, 1, expected, 1, expected, length + 2, n, info);
      OURS.dppsv("U", n, 1, doubles, 1, doubles, length + 2, n, info);
      assertThat(doubles).containsExactly(expected, within(1e-13));
      OURS.sppsv("U", n, 1, floats, 1, floats, length + 2, n, info);
      Arrays.setAll(doubles, index -> floats[index]);
      assertThat(doubles).containsExactly(expected, within(2e-5));
    }
  }

  @Test
  void otherRoutinesGoToNetlibsChoice() {
    LAPACK lapack = JetblastNetlib.lapack();
    assertThat(lapack.dlange("M", 1, 2, new double[] {9, 3, -4}, 1, 1, new double[1], 0))
        .isEqualTo(4);
    assertThat(lapack.slapy2(3, 4)).isEqualTo(5);
    double[] real = new double[2];
    double[] unused = new double[20];
    lapack.dgeev(
        "N",
        "N",
        2,
        new double[] {2, 0, 1, 3},
        2,
        real,
        new double[2],
        unused,
        1,
        unused,
        1,
        new double[20],
        20,
        new intW(0));
    assertThat(real).containsExactlyInAnyOrder(2, 3);
  }

  @Test
  void everyOtherMethodIsForwarded() throws IllegalAccessException {
    Set<String> served =
        ROUTINES.stream().map(line -> line.split(" ", 2)[0]).collect(Collectors.toSet());
    int forwarded = 0;
    for (Method method : LAPACK.class.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())
          && !served.contains(Invocation.routineOf(method))) {
        Object[] zeros =
            Arrays.stream(method.getParameterTypes())
                .map(type -> Array.get(Array.newInstance(type, 1), 0))
                .toArray();
        assertThatThrownBy(() -> method.invoke(OURS, zeros)).hasRootCauseMessage("forwarded");
        forwarded++;
      }
    }
    assertThat(forwarded).isGreaterThan(1300);
  }

  private Stream<DynamicTest> forEachMethod(Consumer<Invocation> check) {
    return ROUTINES.stream()
        .map(line -> line.split(" ", 2))
        .map(
            routine ->
                DynamicTest.dynamicTest(
                    routine[0],
                    () ->
                        Invocation.methods(LAPACK.class, routine[0])
                            .forEach(
                                method -> {
                                  for (int index = 0; index < CASES; index++) {
                                    check.accept(new Invocation(method, routine[1]));
                                  }
                                })));
  }

  /** Gives the call just the workspace that our query asks for. */
  private static void askForWorkspace(Invocation call) {
    if (call.arguments.replace("lwork", -1) != null) {
      Invocation.Outcome query = call.on(OURS, 0);
      call.assertClose("a", query.values().get("a"), (double[]) call.arguments.get("a"), 0);
      int length = (int) query.values().get("work")[0];
      call.arguments.put("lwork", length);
      call.arguments.put("work", new double[length]);
    }
  }

  private static void compare(
      Invocation call, String name, double[] actual, double[] expected, int size) {
    String routine = Invocation.routineOf(call.method);
    boolean spectral = routine.matches("syev.?|ges[vd]d");
    boolean destroyed =
        name.equals("a") && (routine.matches("gelsd|ges[vd]d") || call.is("jobz", "N"));
    if (name.endsWith("work") || destroyed) {
      return;
    }
    if (name.equals("b") && routine.equals("gelsd")) {
      // Below the solution lie the residuals in a basis that LAPACK leaves open.
      int ldb = call.integer("ldb");
      Arrays.setAll(
          actual, index -> index % ldb < call.integer("n") ? actual[index] : expected[index]);
    }
    if (spectral && name.matches("a|u|vt")) {
      // A vector may have either sign, and its error grows with the norm over the gap: about size.
      call.assertClose(name, magnitudes(actual), magnitudes(expected), 16.0 * size * size);
    } else {
      call.assertClose(name, actual, expected, name.matches("ipiv|info|rank") ? 0 : 16.0 * size);
    }
  }

  private static double[] magnitudes(double[] values) {
    return Arrays.stream(values).map(Math::abs).toArray();
  }

  /** Returns a bound on all sizes. */
  private int fill(Invocation call, int largest) {
    String routine = Invocation.routineOf(call.method);
    int size = largest + 2;
    for (String name : List.copyOf(call.arguments.keySet())) {
      call.arguments.put(
          name,
          switch (name) {
            case "uplo" -> pick("U", "lower");
            case "trans" -> pick("N", "T");
            case "side" -> pick("L", "R");
            case "jobz" -> pick("N", "V");
            case "jobu", "jobvt", "jobs" -> pick("N", "S", "A");
            case "m" -> random.nextInt(1, largest + 1);
            case "nrhs" -> random.nextBoolean() ? 1 : random.nextInt(1, largest + 1);
            case "n" -> columns(call, routine, largest);
            case "k" -> random.nextInt(1, 1 + call.integer(call.is("side", "L") ? "m" : "n"));
            case "lda", "ldb", "ldc", "ldu", "ldvt" -> size;
            case "lwork", "liwork" -> 12 * size * size + 2000;
            case "work", "iwork" -> new double[12 * size * size + 2000];
            case "rcond" -> -1.0;
            case "info", "rank" -> 99;
            case "ipiv" ->
                IntStream.range(0, size)
                    .mapToDouble(
                        row -> row + 1 + random.nextInt(Math.max(1, call.integer("n") - row)))
                    .toArray();
            case "tau" -> noise(size, 1);
            case "a" -> matrix(size, routine.matches("getrf|gesv"));
            case "ap" -> packed(call.integer("n"), call.is("uplo", "L"));
            case "u", "vt" -> new double[size * size];
            default -> noise(size * size, 1);
          });
    }
    return size;
  }

  /** Further singular vectors are not unique, so all are asked only of a square matrix. */
  private int columns(Invocation call, String routine, int largest) {
    if (call.is("jobu", "A") || call.is("jobvt", "A") || call.is("jobs", "A")) {
      return call.integer("m");
    }
    return random.nextInt(1, 1 + (routine.equals("orgqr") ? call.integer("m") : largest));
  }

  /**
   * A heavy and evenly spaced diagonal makes it well conditioned for every routine. For LU, pairs
   * of rows change places, so that there are pivots to find.
   */
  private double[] matrix(int size, boolean shuffled) {
    double[] a = noise(size * size, 1.0 / size);
    for (int column = 0; column < size; column++) {
      a[column * size + (shuffled ? Math.min(column ^ 1, size - 1) : column)] = 2 + column * 0.25;
    }
    return a;
  }

  private double[] packed(int size, boolean lower) {
    double[] a = noise(size * size + 1, 1.0 / size);
    for (int column = 0, at = 0;
        column < size;
        at += lower ? size - column : column + 2, column++) {
      a[at] = 3;
    }
    return a;
  }

  /** Floats, so that both types get the same numbers. */
  private double[] noise(int length, double bound) {
    return random.doubles(length, -bound, bound).map(value -> (float) value).toArray();
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
