package dev.jetblast.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import scala.Tuple2;

/** Seeded matrices. Most hold small integers, whose products must match exactly. */
final class Samples {
  /** Makes a block of a given size, or returns null for a missing one. */
  interface Maker {
    Matrix make(int rows, int columns);
  }

  private final JavaSparkContext spark;
  private final Random random = new Random(1);

  Samples(JavaSparkContext spark) {
    this.spark = spark;
  }

  DenseMatrix dense(int rows, int columns) {
    return integers(rows, columns, 1);
  }

  DenseMatrix fractions(int rows, int columns) {
    return DenseMatrix.rand(rows, columns, random);
  }

  private DenseMatrix integers(int rows, int columns, double density) {
    double[] values = new double[rows * columns];
    for (int index = 0; index < values.length; index++) {
      values[index] = random.nextDouble() < density ? random.nextInt(-4, 5) : 0;
    }
    return new DenseMatrix(rows, columns, values);
  }

  /** Dense, sparse enough for the host or not, each transposed or not. */
  Matrix any(int rows, int columns) {
    return random.nextBoolean() ? stored(rows, columns) : stored(columns, rows).transpose();
  }

  private Matrix stored(int height, int width) {
    return switch (random.nextInt(4)) {
      case 0 -> integers(height, width, 0.02).toSparse();
      case 1 -> integers(height, width, 0.5).toSparse();
      default -> dense(height, width);
    };
  }

  Matrix anyOrMissing(int rows, int columns) {
    return random.nextInt(3) == 0 ? null : any(rows, columns);
  }

  BlockMatrix blocks(Grid grid, int partitions, Maker maker) {
    List<Tuple2<Tuple2<Object, Object>, Matrix>> blocks = new ArrayList<>();
    for (int row = 0; row < grid.rowBlocks(); row++) {
      for (int column = 0; column < grid.columnBlocks(); column++) {
        Matrix block = maker.make(grid.height(row), grid.width(column));
        if (block != null) {
          blocks.add(at(row, column, block));
        }
      }
    }
    return of(grid, partitions, blocks);
  }

  BlockMatrix of(Grid grid, int partitions, List<Tuple2<Tuple2<Object, Object>, Matrix>> blocks) {
    return new BlockMatrix(
        spark.parallelize(blocks, partitions).rdd(),
        grid.rowsPerBlock(),
        grid.columnsPerBlock(),
        grid.rows(),
        grid.columns());
  }

  static Tuple2<Tuple2<Object, Object>, Matrix> at(int row, int column, Matrix block) {
    return new Tuple2<>(new Tuple2<>(row, column), block);
  }

  /** The blocks by their indices, which must be distinct. */
  static Map<Tuple2<Object, Object>, Matrix> collect(BlockMatrix matrix) {
    return matrix.blocks().toJavaRDD().collect().stream()
        .collect(Collectors.toMap(Tuple2::_1, Tuple2::_2));
  }

  /** The same grid, with the same blocks present and the same values in them. */
  static void assertSame(BlockMatrix actual, BlockMatrix expected) {
    assertThat(Mllib.grid(actual)).isEqualTo(Mllib.grid(expected));
    assertThat(collect(actual)).isEqualTo(collect(expected));
  }
}
