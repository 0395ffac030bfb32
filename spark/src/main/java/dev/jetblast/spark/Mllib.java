package dev.jetblast.spark;

import dev.jetblast.Layout;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.SparseMatrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import scala.Tuple2;

/** Converts from and to MLlib's types, sharing their arrays where it can. */
final class Mllib {
  private Mllib() {}

  static Grid grid(BlockMatrix matrix) {
    return new Grid(
        matrix.numRows(), matrix.numCols(), matrix.rowsPerBlock(), matrix.colsPerBlock());
  }

  static Block block(Matrix matrix) {
    if (matrix instanceof SparseMatrix sparse) {
      // A transposed SparseMatrix is CSR, which is the CSC form of its transpose.
      int rows = sparse.isTransposed() ? sparse.numCols() : sparse.numRows();
      SparseBlock stored =
          new SparseBlock(rows, sparse.colPtrs(), sparse.rowIndices(), sparse.values());
      return sparse.isTransposed() ? stored.transposed() : stored;
    }
    Layout layout = matrix.isTransposed() ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR;
    return new DenseBlock(
        matrix.numRows(), matrix.numCols(), layout, ((DenseMatrix) matrix).values());
  }

  static IndexedBlock indexed(Tuple2<Tuple2<Object, Object>, Matrix> entry) {
    return new IndexedBlock(
        (Integer) entry._1()._1(), (Integer) entry._1()._2(), block(entry._2()));
  }

  static Matrix matrix(Block block) {
    return new DenseMatrix(block.rows(), block.columns(), block.dense().columnMajorValues());
  }

  static Tuple2<Tuple2<Object, Object>, Matrix> entry(IndexedBlock indexed) {
    return new Tuple2<>(new Tuple2<>(indexed.row(), indexed.column()), matrix(indexed.block()));
  }
}
