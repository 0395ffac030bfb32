package dev.jetblast.netlib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ludovic.netlib.blas.BLAS;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every method of the interface against netlib's translation of the reference BLAS. */
class BlasTest {
  private static final BLAS OURS = JetblastNetlib.blas();
  private static final BLAS F2J = Peers.blas("F2jBLAS");

  private static final Map<String, String> PARAMETERS =
      """
      asum n x incx
      axpy n alpha x incx y incy
      copy n x incx y incy
      dot n x incx y incy
      dsdot n alpha x incx y incy
      iamax n x incx
      nrm2 n x incx
      rot n x incx y incy alpha beta
      rotg first second c s
      rotm n x incx y incy param
      rotmg d1 d2 first second param
      scal n alpha x incx
      swap n x incx y incy
      gbmv trans m n kl ku alpha a lda x incx beta y incy
      gemv trans m n alpha a lda x incx beta y incy
      ger m n alpha x incx y incy a lda
      sbmv uplo n k alpha a lda x incx beta y incy
      spmv uplo n alpha a x incx beta y incy
      spr uplo n alpha x incx a
      spr2 uplo n alpha x incx y incy a
      symv uplo n alpha a lda x incx beta y incy
      syr uplo n alpha x incx a lda
      syr2 uplo n alpha x incx y incy a lda
      tbmv uplo trans diag n k a lda x incx
      tbsv uplo trans diag n k a lda x incx
      tpmv uplo trans diag n a x incx
      tpsv uplo trans diag n a x incx
      trmv uplo trans diag n a lda x incx
      trsv uplo trans diag n a lda x incx
      gemm trans transb m n k alpha a lda b ldb beta c ldc
      symm side uplo m n alpha a lda b ldb beta c ldc
      syr2k uplo trans n k alpha a lda b ldb beta c ldc
      syrk uplo trans n k alpha a lda beta c ldc
      trmm side uplo trans diag m n alpha a lda b ldb
      trsm side uplo trans diag m n alpha a lda b ldb
      """
          .lines()
          .map(line -> line.split(" ", 2))
          .collect(
              Collectors.toMap(
                  parts -> parts[0], parts -> parts[1], (one, _) -> one, TreeMap::new));

  private static final int CASES = Integer.getInteger("jetblast.cases", 24);

  private final SplittableRandom random = new SplittableRandom(Long.getLong("jetblast.seed", 1));

  @Test
  void theTableHasEveryMethod() {
    assertThat(Arrays.stream(BLAS.class.getMethods()).map(Invocation::routineOf).distinct())
        .filteredOn(name -> !PARAMETERS.containsKey(name))
        .containsExactlyInAnyOrder("getInstance", "lsame");
    for (String[] pair : new String[][] {{"N", "no"}, {"T", "N"}, {"no", "N"}, {null, "N"}}) {
      assertThat(OURS.lsame(pair[0], pair[1])).isEqualTo(F2J.lsame(pair[0], pair[1]));
    }
  }

  @TestFactory
  Stream<DynamicTest> validCallsAgree() {
    return forEachMethod(
        call -> {
          boolean levelOne = !call.arguments.containsKey("a");
          fill(
              call,
              random.nextBoolean()
                  ? 6
                  : levelOne ? 3000 : call.method.getName().matches(".(spr|gemv|gemm)") ? 200 : 30,
              true);
          Invocation.Outcome expected = call.on(F2J, 3);
          // netlib takes the length of an operand of depth 0 to be negative.
          if (expected.failure() == null) {
            assertAgrees(call, call.on(OURS, random.nextInt(4)), expected);
          } else {
            assertThat(call.integer("k") * call.integer("m")).as("%s", call).isZero();
            assertThat(call.on(OURS, 0).failure()).isNull();
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> badArgumentsAreRefusedInTheSameWords() {
    return forEachMethod(
        call -> {
          fill(call, 4, false);
          Throwable expected = call.on(F2J, 0).failure();
          Throwable actual = call.on(OURS, 0).failure();
          if (expected instanceof IllegalArgumentException) {
            assertThat(actual)
                .as("%s", call)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage(expected.getMessage());
          } else {
            assertThat(actual).as("%s", call).isNull();
          }
        });
  }

  /** netlib also refuses some arrays that hold all elements, but not a whole last column. */
  @TestFactory
  Stream<DynamicTest> aShortArrayIsRefusedUnlessItHoldsAllElements() {
    return forEachMethod(
        call -> {
          fill(call, 4, true);
          Invocation.Outcome ample = call.on(F2J, 3);
          List<String> arrays =
              call.arguments.keySet().stream()
                  .filter(name -> call.arguments.get(name) instanceof double[])
                  .toList();
          if (arrays.isEmpty() || ample.failure() != null) {
            return;
          }
          String name = arrays.get(random.nextInt(arrays.size()));
          double[] cut =
              Arrays.copyOf(
                  (double[]) call.arguments.get(name),
                  random.nextInt(name.equals("param") ? 5 : 12));
          call.arguments.put(name, cut);
          Invocation.Outcome actual = call.on(OURS, 3);
          if (actual.failure() == null) {
            ample.values().computeIfPresent(name, (_, all) -> Arrays.copyOf(all, cut.length));
            assertAgrees(call, actual, ample);
          } else {
            assertThat(actual.failure())
                .as("%s", call)
                .isInstanceOf(IndexOutOfBoundsException.class);
            assertThat(call.on(F2J, 3).failure())
                .as("%s", call)
                .isInstanceOf(IndexOutOfBoundsException.class);
            arrays.forEach(
                one ->
                    call.assertClose(
                        one, actual.values().get(one), (double[]) call.arguments.get(one), 0));
          }
        });
  }

  @Test
  void wildOffsetsAndSizesNeverReachAKernel() {
    double[] x = new double[1000];
    assertThatThrownBy(() -> OURS.dscal(500, 2, x, -1, 1))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> OURS.ddot(65537, x, 65536, x, 0))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> OURS.ddot(2, x, Integer.MIN_VALUE, x, 1))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> OURS.dspr("U", 65536, 1, new double[65536], 1, x))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> OURS.daxpy(1, 1, null, 1, x, 1))
        .isInstanceOf(NullPointerException.class);
  }

  @Test
  void zeroFactorsTreatNansAsTheReferenceDoes() {
    for (int n : new int[] {2, 400}) {
      double[] nans = new double[n * n];
      Arrays.fill(nans, Double.NaN);
      double[] c = nans.clone();
      OURS.dgemm("N", "N", n, n, 1, 1, new double[n], n, new double[n], 1, 0, c, n);
      OURS.dgemv("N", n, n, 0, nans, n, nans, 1, 2, c, 1);
      OURS.dspr("U", n, 0, nans, 1, c);
      assertThat(Arrays.stream(c).sum()).isZero();
      OURS.dscal(n, 0, nans, 1);
      assertThat(nans[n - 1]).isNaN();
    }
  }

  @Test
  void anInputThatOverlapsTheOutputIsReadFirst() {
    for (int n : new int[] {3, 40}) {
      double[] a = random.ints(2L * n * n, -3, 4).asDoubleStream().toArray();
      double[] expected = a.clone();
      double[] actual = a.clone();
      F2J.dgemm("T", "N", n, n, n, 1, a, 0, n, a, 1, n, 1, expected, 2, n);
      OURS.dgemm("T", "N", n, n, n, 1, actual, 0, n, actual, 1, n, 1, actual, 2, n);
      F2J.daxpy(n, 2, expected.clone(), 0, -2, expected, 2, 2);
      OURS.daxpy(n, 2, actual, 0, -2, actual, 2, 2);
      F2J.dspr("L", n, 1, expected.clone(), 1, 1, expected, 0);
      OURS.dspr("L", n, 1, actual, 1, 1, actual, 0);
      F2J.dswap(n, expected, 0, n, expected, 1, n);
      OURS.dswap(n, actual, 0, n, actual, 1, n);
      assertThat(actual).containsExactly(expected, within(0.0));
    }
  }

  /** With a contiguous x, the first call of a new thread is not shared among threads. */
  @Test
  void sprHasTheSameBitsWhoeverElseIsCalling() throws InterruptedException {
    int n = 300;
    double[] spaced = random.doubles(2L * n).toArray();
    double[] x = new double[n];
    Arrays.setAll(x, index -> spaced[2 * index]);
    for (String uplo : List.of("U", "L")) {
      double[] shared = random.doubles(n * (n + 1L) / 2).toArray();
      double[] alone = shared.clone();
      OURS.dspr(uplo, n, 0.3, spaced, 2, shared);
      Thread.ofPlatform().start(() -> OURS.dspr(uplo, n, 0.3, x, 1, alone)).join();
      assertThat(alone).isEqualTo(shared);
    }
  }

  private Stream<DynamicTest> forEachMethod(Consumer<Invocation> check) {
    return PARAMETERS.entrySet().stream()
        .map(
            routine ->
                DynamicTest.dynamicTest(
                    routine.getKey(),
                    () ->
                        Invocation.methods(BLAS.class, routine.getKey())
                            .forEach(
                                method -> {
                                  for (int index = 0; index < CASES; index++) {
                                    check.accept(new Invocation(method, routine.getValue()));
                                  }
                                })));
  }

  private static void assertAgrees(
      Invocation call, Invocation.Outcome actual, Invocation.Outcome expected) {
    assertThat(actual.failure()).as("%s", call).isNull();
    // Sums of small integers are exact. Only these divide, F2J's nrm2 for each element.
    int roundings =
        call.method.getName().matches(".(nrm2|rotg|rotmg)") ? 16 + call.integer("n") : 0;
    expected
        .values()
        .forEach(
            (name, values) -> call.assertClose(name, actual.values().get(name), values, roundings));
  }

  private void fill(Invocation call, int largest, boolean valid) {
    int needed = 1;
    for (String name : List.copyOf(call.arguments.keySet())) {
      boolean spoiled = !valid && random.nextInt(6) == 0;
      Object value =
          switch (name) {
            case "trans", "transb" -> spoiled ? "X" : pick("N", "t", "C", "No transpose");
            case "uplo" -> spoiled ? "" : pick("U", "lower");
            case "diag" -> spoiled ? "L" : pick("U", "N");
            case "side" -> spoiled ? "U" : pick("L", "r");
            case "m", "n", "k", "kl", "ku" -> spoiled ? -1 : random.nextInt(largest + 1);
            case "lda", "ldb", "ldc" -> valid ? needed + random.nextInt(2) : random.nextInt(8);
            case "incx", "incy" -> increment(call, spoiled);
            case "alpha", "beta" -> pick(0.0, 1.0, -2.0, 0.5, 3.0);
            case "first", "second" -> pick(0.0, 1.0, -1.0, 2.5, -7.0, 11.0);
            case "d1", "d2" -> pick(1.0, 0.25, 3.0);
            case "param" -> new double[] {pick(-2.0, -1.0, 0.0, 1.0), 2, -3, 0.5, 4};
            case "x", "y" -> values(call, 3 * largest + 12);
            default ->
                call.method.getName().endsWith("rotg")
                    ? (Object) 0.0
                    : values(call, (2 * largest + 4) * (largest + 4));
          };
      call.arguments.put(name, value);
      int band = call.integer("kl") + call.integer("ku");
      needed =
          Math.max(needed, Math.max(band + 1, name.matches("[mnk]") ? (Integer) value + 1 : 0));
    }
  }

  private int increment(Invocation call, boolean spoiled) {
    boolean allowsZero = call.method.getName().matches(".(axpy|copy|dot|scal|nrm2|asum)");
    return spoiled ? 0 : pick(1, 1, 1, 2, -1, -3, allowsZero ? 0 : 1);
  }

  /** Triangles of signs keep a solution in integers. */
  private double[] values(Invocation call, int length) {
    boolean solves = call.method.getName().matches(".t.s[vm]");
    return random
        .ints(length, -3, 4)
        .mapToDouble(value -> solves ? (value < 0 ? -1 : 1) : value)
        .toArray();
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
