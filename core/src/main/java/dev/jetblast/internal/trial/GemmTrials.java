package dev.jetblast.internal.trial;

import dev.jetblast.Activation;
import dev.jetblast.Complex;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Epilogue;
import dev.jetblast.F32;
import dev.jetblast.F32Mode;
import dev.jetblast.GemmGroup;
import dev.jetblast.Layout;
import dev.jetblast.MatrixOperand;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Operand.Extent;
import dev.jetblast.internal.trial.Trial.Viewed;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** General products of m by k and k by n. */
final class GemmTrials {
  /** The inputs of a call, and their product. */
  private record Inputs<T extends ElementType>(
      MatrixOperand<T> a, MatrixOperand<T> b, Values product) {
    static <T extends ElementType> Inputs<T> of(Trial<T> trial) {
      Call call = trial.call;
      var a =
          trial.matrix(
              call.m(), call.k(), call.has(Form.A_TRANSPOSED), Trial.WHOLE, trial.random());
      var b =
          trial.matrix(
              call.k(), call.n(), call.has(Form.B_TRANSPOSED), Trial.WHOLE, trial.random());
      return new Inputs<>(
          trial.matrices(a), trial.matrices(b), a.values().times(b.values(), call.k()));
    }
  }

  private GemmTrials() {}

  static List<Routine> routines() {
    return List.of(
        new Routine("gemm", "mnkb", GemmTrials::gemm),
        new Routine("gemm-grouped", "mnkb", GemmTrials::grouped),
        new Routine("gemm-fused", "mnkb", type -> !type.isComplex(), GemmTrials::fused),
        new Routine("gemm-mixed", "mnkb", type -> type.bytes() == 2, GemmTrials::mixed),
        new Routine(
            "gemm-tf32",
            "mnkb",
            ElementType.F32::equals,
            trial -> inMode(trial.inF32(), F32Mode.TF32)),
        new Routine(
            "gemm-split",
            "mnkb",
            ElementType.F32::equals,
            trial -> inMode(trial.inF32(), F32Mode.SPLIT)));
  }

  private static <S extends ElementType> Viewed<S, DeviceMatrix<S>> output(Trial<?> trial, S type) {
    return trial.matrix(
        type, trial.call.m(), trial.call.n(), false, Trial.WHOLE, trial.kept(trial.random()));
  }

  private static <T extends ElementType> void gemm(Trial<T> trial) {
    Inputs<T> inputs = Inputs.of(trial);
    var c = output(trial, trial.type);
    var cs = trial.matrices(c);
    trial.runs(() -> trial.blas.gemm(trial.alpha, inputs.a, inputs.b, trial.beta, cs));
    trial.updates(c, inputs.product);
  }

  private static <T extends ElementType> void fused(Trial<T> trial) {
    Inputs<T> inputs = Inputs.of(trial);
    var c = output(trial, trial.type);
    var bias = trial.vector(trial.call.n(), trial.random());
    var cs = trial.matrices(c);
    Epilogue<T> epilogue = Epilogue.biasByColumn(trial.vectors(bias)).then(Activation.RELU);
    trial.runs(() -> trial.blas.gemm(1, inputs.a, inputs.b, trial.beta.real(), cs, epilogue));
    c.becomes(
        inputs
            .product
            .plus(c.values().scaled(trial.beta))
            .plus(new Values((item, _, column) -> bias.values().at(item, /* row= */ column, 0)))
            .map(value -> new Complex(Math.max(0, value.real()), 0)));
  }

  private static <T extends ElementType> void mixed(Trial<T> trial) {
    Inputs<T> inputs = Inputs.of(trial);
    var c = output(trial, ElementType.F32);
    var cs = trial.matrices(c);
    trial.runs(
        () -> trial.blas.gemmMixed(trial.alpha.real(), inputs.a, inputs.b, trial.beta.real(), cs));
    trial.updates(c, inputs.product);
  }

  private static void inMode(Trial<F32> trial, F32Mode mode) {
    Inputs<F32> inputs = Inputs.of(trial);
    var c = output(trial, trial.type);
    var cs = trial.matrices(c);
    trial.runs(
        () -> trial.blas.gemm(trial.alpha.real(), inputs.a, inputs.b, trial.beta.real(), cs, mode));
    trial.updates(c, inputs.product);
  }

  /** The items are blocks of the matrices, whose sides go from whole down to a quarter. */
  private static <T extends ElementType> void grouped(Trial<T> trial) {
    Call call = trial.call;
    var a = trial.matrix(call.m(), call.k(), trial.random());
    var b = trial.matrix(call.k(), call.n(), trial.random());
    var c = trial.matrix(call.m(), call.n(), trial.kept(trial.random()));
    LongUnaryOperator m = item -> share(call.m(), item);
    LongUnaryOperator n = item -> share(call.n(), 5 * item);
    LongUnaryOperator k = item -> share(call.k(), 8 * item);
    GemmGroup<T> group =
        trial.blas.group(blocks(trial, a, m, k), blocks(trial, b, k, n), blocks(trial, c, m, n));
    trial.runs(() -> trial.blas.gemm(trial.alpha, group, trial.beta));
    List<Values> results =
        LongStream.range(0, Values.ITEM_PERIOD)
            .mapToObj(item -> a.values().times(b.values(), k.applyAsLong(item)))
            .map(product -> product.scaled(trial.alpha).plus(c.values().scaled(trial.beta)))
            .toList();
    c.becomes(
        new Values(
            (item, row, column) ->
                (row < m.applyAsLong(item) && column < n.applyAsLong(item)
                        ? results.get((int) item)
                        : c.values())
                    .at(item, row, column)));
  }

  private static long share(long size, long step) {
    return size - size * (step % Values.ITEM_PERIOD) / 16;
  }

  private static <T extends ElementType> List<DeviceMatrix<T>> blocks(
      Trial<T> trial,
      Viewed<T, DeviceMatrix<T>> matrix,
      LongUnaryOperator rows,
      LongUnaryOperator columns) {
    Extent extent = matrix.operand().extent;
    // One of the two is 1, and the other the leading dimension.
    long step = Math.max(extent.placement().of(1, 0), extent.placement().of(0, 1));
    Layout layout = trial.call.has(Form.ROW_MAJOR) ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR;
    return LongStream.range(0, extent.count())
        .mapToObj(
            item ->
                matrix
                    .operand()
                    .buffer
                    .asMatrix(
                        layout,
                        item * extent.stride(),
                        rows.applyAsLong(item),
                        columns.applyAsLong(item),
                        step))
        .toList();
  }
}
