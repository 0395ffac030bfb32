package dev.jetblast.conformance;

import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;

import dev.jetblast.Blas;
import dev.jetblast.ElementType;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixBatch;
import dev.jetblast.internal.trial.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Calls the decompositions on lists of {@link Dense} matrices. */
record Decomposer(Blas blas, ElementType type) {
  /** The outputs of one item, in the order of the routine's parameters. */
  @SuppressWarnings("ArrayRecordComponent") // Results are compared element by element.
  record Result(List<Dense> matrices, long[] indices) {
    Dense get(int index) {
      return matrices.get(index);
    }

    long status() {
      return indices[indices.length - 1];
    }
  }

  MatrixBatch<ElementType> upload(List<Dense> items) {
    Dense first = items.getFirst();
    int parts = type.isComplex() ? 2 : 1;
    double[] values = new double[items.size() * first.real().length * parts];
    int next = 0;
    for (Dense item : items) {
      for (int index = 0; index < item.real().length; index++, next += parts) {
        values[next + parts - 1] = item.imaginary()[index];
        values[next] = item.real()[index];
      }
    }
    return blas.upload(type, values)
        .asBatch(COLUMN_MAJOR, items.size(), first.rows(), first.columns());
  }

  static List<Dense> download(MatrixBatch<?> batch) {
    double[] values = batch.toDoubleArray();
    int parts = batch.buffer().type().isComplex() ? 2 : 1;
    List<Dense> items = new ArrayList<>();
    int next = 0;
    while (items.size() < batch.count()) {
      Dense item = new Dense((int) batch.rows(), (int) batch.columns());
      for (int index = 0; index < item.real().length; index++, next += parts) {
        item.real()[index] = values[next];
        item.imaginary()[index] = parts == 2 ? values[next + 1] : 0;
      }
      items.add(item);
    }
    return items;
  }

  private MatrixBatch<ElementType> zeros(List<Dense> a, long rows, long columns) {
    return blas.allocateBatch(type, COLUMN_MAJOR, a.size(), rows, columns);
  }

  private MatrixBatch<ElementType> reals(List<Dense> a, long length) {
    ElementType real = Format.of(type).significandBits() > 24 ? ElementType.F64 : ElementType.F32;
    return blas.allocateBatch(real, COLUMN_MAJOR, a.size(), length, 1);
  }

  private static List<Result> results(List<MatrixBatch<ElementType>> outputs, IndexBuffer... all) {
    List<List<Dense>> matrices = outputs.stream().map(Decomposer::download).toList();
    List<long[]> indices = List.of(all).stream().map(IndexBuffer::toArray).toList();
    return IntStream.range(0, matrices.getFirst().size())
        .mapToObj(
            item ->
                new Result(
                    matrices.stream().map(batch -> batch.get(item)).toList(),
                    indices.stream().mapToLong(some -> some[item]).toArray()))
        .toList();
  }

  /** The thin Q, and the factors, whose upper triangle is R. */
  List<Result> qr(List<Dense> a) {
    var factors = upload(a);
    long steps = Math.min(factors.rows(), factors.columns());
    var tau = blas.allocate(type, steps * a.size()).asVector();
    var q = zeros(a, factors.rows(), steps);
    blas.geqrf(factors, tau);
    blas.orgqr(factors, tau, q);
    return results(List.of(q, factors));
  }

  List<Result> gels(List<Dense> a, List<Dense> b) {
    var x = upload(b);
    var status = blas.allocateIndices(a.size());
    blas.gels(upload(a), x, status);
    return results(List.of(x), status);
  }

  List<Result> gelss(List<Dense> a, List<Dense> b, double cutoff) {
    var x = upload(b);
    var rank = blas.allocateIndices(a.size());
    var status = blas.allocateIndices(a.size());
    blas.gelss(upload(a), x, cutoff, rank, status);
    return results(List.of(x), rank, status);
  }

  /** In place. */
  List<Result> inverse(List<Dense> a) {
    var matrices = upload(a);
    var status = blas.allocateIndices(a.size());
    blas.inverse(matrices, matrices, status);
    return results(List.of(matrices), status);
  }

  List<Result> slogdet(List<Dense> a) {
    var sign = zeros(a, 1, 1);
    var logarithm = reals(a, 1);
    blas.slogdet(upload(a), sign.column(0), logarithm.buffer().asVector());
    return results(List.of(sign, logarithm));
  }

  /** The vectors replace the matrix. */
  List<Result> syev(List<Dense> a, boolean vectors) {
    var matrices = upload(a);
    var values = reals(a, matrices.rows());
    var status = blas.allocateIndices(a.size());
    if (vectors) {
      blas.syev(matrices.hermitian(LOWER), values.column(0), matrices, status);
    } else {
      blas.syev(matrices.hermitian(LOWER), values.column(0), status);
    }
    return results(List.of(values, matrices), status);
  }

  List<Result> gesvd(List<Dense> a, boolean vectors) {
    var matrices = upload(a);
    long count = Math.min(matrices.rows(), matrices.columns());
    var values = reals(a, count);
    var u = zeros(a, matrices.rows(), count);
    var v = zeros(a, matrices.columns(), count);
    var status = blas.allocateIndices(a.size());
    if (vectors) {
      blas.gesvd(matrices, values.column(0), u, v, status);
    } else {
      blas.gesvd(matrices, values.column(0), status);
    }
    return results(List.of(values, u, v), status);
  }
}
