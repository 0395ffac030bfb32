package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import org.jspecify.annotations.Nullable;

/** Products of general matrices. */
public final class Products {
  /** From this many elements on, gemv reads a matrix faster than GEMM does. */
  private static final int FEWEST_MAT_VEC_ELEMENTS = 1 << 18;

  private Products() {}

  public static void gemm(Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check = checkOperands(executor, a, b, c);
    multiply(executor, check.scalar("alpha", alpha), a, b, check.scalar("beta", beta), c);
  }

  /** Checks and lowers a product as the caller has given it, with its epilogue apart. */
  public static void gemm(Executor executor, Gemm given, @Nullable GivenEpilogue epilogue) {
    checkOptionsAndRun(
        executor, checkOperands(executor, given.a(), given.b(), given.c()), given, epilogue);
  }

  private static Check checkOperands(Executor executor, View a, View b, View c) {
    return Check.writing(executor, "gemm", "c", c)
        .product("a", a, "b", b, c)
        .input("a", a)
        .input("b", b);
  }

  /** The same for 16-bit inputs and an F32 result. */
  public static void gemmMixed(Executor executor, Gemm given, @Nullable GivenEpilogue epilogue) {
    View a = given.a();
    View b = given.b();
    Check check = Check.writing(executor, "gemmMixed", "c", given.c());
    if (!a.precision().isNarrow()
        || b.precision() != a.precision()
        || given.c().precision() != Precision.F32) {
      throw check.badArgument(
          "a and b must both be F16 or both BF16, and c F32, but they are %s, %s and %s",
          a.precision(), b.precision(), given.c().precision());
    }
    check.product("a", a, "b", b, given.c()).convertible("a", a).convertible("b", b);
    checkOptionsAndRun(executor, check, given, epilogue);
  }

  private static void checkOptionsAndRun(
      Executor executor, Check check, Gemm given, @Nullable GivenEpilogue epilogue) {
    View c = given.c();
    if (given.multiplication() != Gemm.Multiplication.IN_FULL && c.precision() != Precision.F32) {
      throw check.badArgument("a mode needs F32, but c is %s", c.precision());
    }
    multiply(
        executor,
        new Gemm(
            check.scalar("alpha", given.alpha()),
            given.a(),
            given.b(),
            check.scalar("beta", given.beta()),
            c,
            epilogue == null ? GemmEpilogue.NONE : epilogue.checked(executor, check, c),
            given.multiplication()));
  }

  /** A product of which only one triangle is computed and written. */
  public static void gemmt(Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check = Check.writing(executor, "gemmt", "c", c).inFullStorage("c", c).nonUnitDiagonal();
    check.product("a", a, "b", b, c).input("a", a).input("b", b);
    multiply(executor, check.scalar("alpha", alpha), a, b, check.scalar("beta", beta), c);
  }

  /** Lowers a checked product of dense matrices. */
  public static void multiply(
      Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    multiply(executor, new Gemm(alpha, a, b, beta, c));
  }

  private static void multiply(Executor executor, Gemm given) {
    if (given.c().isEmpty()) {
      return;
    }
    Gemm product = given.c().rowStride() == 1 ? given : given.transposed();
    View c = product.c();
    if (!product.alpha().isZero() && product.depth() > 0) {
      executor.run(isMatrixTimesVector(product) ? asMatVec(product) : product);
    } else if (!product.beta().isOne() || !product.epilogue().isNone()) {
      // Only beta and the epilogue act. Alpha becomes 0, since an infinite one times 0 is a NaN.
      executor.run(
          new Gemm(
              Scalar.ZERO,
              product.a().block(0, 0, c.rows(), 0),
              product.b().block(0, 0, 0, c.columns()),
              product.beta(),
              c,
              product.epilogue(),
              Gemm.Multiplication.IN_FULL));
    }
  }

  private static boolean isMatrixTimesVector(Gemm product) {
    View c = product.c();
    return Math.min(c.rows(), c.columns()) == 1
        && c.rows() * c.columns() * product.depth() >= FEWEST_MAT_VEC_ELEMENTS
        && c.count() == 1
        && c.structure().isDense()
        && product.alpha().perItem() == null
        && product.beta().perItem() == null
        && product.epilogue().isNone()
        && !product.isWidened();
  }

  private static MatVec asMatVec(Gemm given) {
    Gemm product = given.c().columns() == 1 ? given : given.transposed();
    return MatrixVectorRoutines.columnMajorMatVec(
        product.alpha(),
        product.a().item(0),
        product.b().item(0),
        product.beta(),
        product.c().item(0),
        false);
  }
}
