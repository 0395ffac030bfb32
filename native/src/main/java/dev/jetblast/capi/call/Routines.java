package dev.jetblast.capi.call;

import static dev.jetblast.capi.table.Role.A;
import static dev.jetblast.capi.table.Role.ALPHA;
import static dev.jetblast.capi.table.Role.B;
import static dev.jetblast.capi.table.Role.BETA;
import static dev.jetblast.capi.table.Role.C;
import static dev.jetblast.capi.table.Role.TRANS_A;
import static dev.jetblast.capi.table.Role.TRANS_B;
import static dev.jetblast.capi.table.Role.X;
import static dev.jetblast.capi.table.Role.Y;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.capi.table.Role;
import dev.jetblast.internal.standin.Conventions;

/**
 * Runs the routines that are alike in all three conventions. Reductions are not: BLAS returns their
 * value, and CLBlast leaves it on the device.
 */
public final class Routines {
  private final Blas blas;
  private final Views views;
  private final Call call;

  private Routines(Blas blas, Views views) {
    this.blas = blas;
    this.views = views;
    call = views.call();
  }

  public static void run(Blas blas, Views views) {
    Routines routines = new Routines(blas, views);
    if (views.call().has(Role.MODE)) {
      routines.convolution();
    } else if (!views.call().has(A)) {
      routines.vectors();
    } else if (views.call().has(X)) {
      routines.matrixAndVectors();
    } else {
      routines.matrices();
    }
  }

  private void vectors() {
    switch (call.action()) {
      case ROTG -> Rotations.rotg(views);
      case ROTMG -> Rotations.rotmg(views);
      case ROT ->
          blas.rot(x(), y(), call.factor(Role.COSINE).real(), call.factor(Role.SINE).real());
      case ROTM -> blas.rotm(x(), y(), Rotations.modified(views));
      case SWAP -> blas.swap(x(), y());
      case SCAL -> scal();
      case COPY -> blas.copy(x(), y());
      case AXPY -> blas.axpy(alpha(), x(), y());
      case HAD -> blas.had(alpha(), x(), y(), beta(), views.vector(Role.Z));
      default -> throw unknown();
    }
  }

  private void scal() {
    DeviceVector<ElementType> x = x();
    if (call.isZero(ALPHA)) {
      Conventions.scaleByZero(blas, x);
    } else {
      blas.scal(alpha(), x);
    }
  }

  private void matrixAndVectors() {
    switch (call.action()) {
      case GEMV -> {
        if (views.isBand()) {
          blas.gbmv(alpha(), views.generalBand(), x(), beta(), y());
        } else {
          blas.gemv(alpha(), views.matrix(A, TRANS_A), x(), beta(), y());
        }
      }
      case HEMV -> blas.hemv(alpha(), views.triangle(A).hermitian(), x(), beta(), y());
      case TRMV -> blas.trmv(views.triangular(), x());
      case TRSV -> blas.trsv(views.triangular(), x());
      case GER -> blas.geru(alpha(), x(), y(), views.matrix(A));
      case GERC -> blas.gerc(alpha(), x(), y(), views.matrix(A));
      case HER -> blas.her(alpha().real(), x(), views.triangle(A).hermitian());
      case HER2 -> blas.her2(alpha(), x(), y(), views.triangle(A).hermitian());
      default -> throw unknown();
    }
  }

  private void matrices() {
    switch (call.action()) {
      case GEMM ->
          blas.gemm(alpha(), views.matrix(A, TRANS_A), views.matrix(B, TRANS_B), beta(), c());
      case SYMM -> {
        if (call.onLeft()) {
          blas.symm(alpha(), views.triangle(A).symmetric(), b(), beta(), c());
        } else {
          blas.symm(alpha(), b(), views.triangle(A).symmetric(), beta(), c());
        }
      }
      case HEMM -> {
        if (call.onLeft()) {
          blas.hemm(alpha(), views.triangle(A).hermitian(), b(), beta(), c());
        } else {
          blas.hemm(alpha(), b(), views.triangle(A).hermitian(), beta(), c());
        }
      }
      case SYRK ->
          blas.syrk(alpha(), views.rankFactor(A, false), beta(), views.triangle(C).symmetric());
      case HERK ->
          blas.herk(
              alpha().real(),
              views.rankFactor(A, true),
              beta().real(),
              views.triangle(C).hermitian());
      case SYR2K ->
          blas.syr2k(
              alpha(),
              views.rankFactor(A, false),
              views.rankFactor(B, false),
              beta(),
              views.triangle(C).symmetric());
      case HER2K ->
          blas.her2k(
              alpha(),
              views.rankFactor(A, true),
              views.rankFactor(B, true),
              beta().real(),
              views.triangle(C).hermitian());
      case TRMM -> {
        if (call.onLeft()) {
          blas.trmm(alpha(), views.triangular(), b());
        } else {
          blas.trmm(alpha(), b(), views.triangular());
        }
      }
      case TRSM -> {
        if (call.onLeft()) {
          blas.trsm(alpha(), views.triangular(), b());
        } else {
          blas.trsm(alpha(), b(), views.triangular());
        }
      }
      case OMATCOPY -> blas.omatcopy(alpha(), views.matrix(A, TRANS_A), b());
      default -> throw unknown();
    }
  }

  private void convolution() {
    DeviceVector<ElementType> image = views.contiguous(Role.IMAGES);
    switch (call.action()) {
      case IM2COL -> blas.im2col(call.convolution(), image, views.pixelRows(Role.PATCHES));
      case COL2IM -> blas.col2im(call.convolution(), views.pixelRows(Role.PATCHES), image);
      case CONVGEMM -> {
        DeviceMatrix<ElementType> result = views.pixelRows(Role.RESULTS);
        blas.convgemm(
            call.convolution(),
            image.batch(call.count(), image.length()),
            views.rows(Role.KERNELS, call.convolution().patchLength()),
            result.batch(call.count(), result.rows() * result.columns()));
      }
      default -> throw unknown();
    }
  }

  private Complex alpha() {
    return call.factor(ALPHA);
  }

  private Complex beta() {
    return call.factor(BETA);
  }

  private DeviceVector<ElementType> x() {
    return views.vector(X);
  }

  private DeviceVector<ElementType> y() {
    return views.vector(Y);
  }

  private DeviceMatrix<ElementType> b() {
    return views.matrix(B);
  }

  private DeviceMatrix<ElementType> c() {
    return views.matrix(C);
  }

  private IllegalStateException unknown() {
    return new IllegalStateException(call.action() + " does not fit its parameters");
  }
}
