package dev.jetblast.examples;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.F32;
import dev.jetblast.Formula;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixBatch;
import java.util.Random;

/** The normals of a point cloud: around each point, the direction in which it spreads least. */
public final class Normals {
  private static final Formula CENTRED = Formula.of((x, sum, count) -> x.minus(sum.div(count)));

  private Normals() {}

  /**
   * Finds a unit normal for each patch, with either sign.
   *
   * @param patches the neighbours of each point as rows of x, y and z; they are centred in place
   * @return x, y and z of one normal after another
   * @throws ArithmeticException if a patch has a coordinate that is not finite
   */
  static float[] of(Blas blas, MatrixBatch<F32> patches) {
    long count = patches.count();
    try (var forVectors = blas.allocate(F32, 3 * count);
        var forMatrices = blas.allocate(F32, 9 * count);
        IndexBuffer status = blas.allocateIndices(count)) {
      var sums = forVectors.asVector(0, 3, 1).batch(count, 3);
      blas.sum(patches.eachColumn(), sums);
      blas.map(CENTRED.on(patches, sums.inEveryRow(), patches.rows()), patches);

      var scatter = forMatrices.asBatch(ROW_MAJOR, count, 3, 3);
      blas.gemm(1, patches.transposed(), patches, 0, scatter);
      // The eigenvectors replace the matrices, and the first belongs to the least eigenvalue.
      blas.syev(scatter.symmetric(LOWER), forVectors.asVector(), scatter, status);
      status.requireSuccess();
      return scatter.column(0).toFloatArray();
    }
  }

  /** Samples patches of the unit sphere, where the normal of a point is the point itself. */
  public static void main(String[] arguments) {
    int count = 100_000;
    int neighbours = 12;
    Random random = new Random(1);
    float[] points = new float[count * neighbours * 3];
    for (int patch = 0; patch < count; patch++) {
      double[] centre = onSphere(new double[3], 1, random);
      for (int index = 0; index < neighbours; index++) {
        double[] point = index == 0 ? centre : onSphere(centre, 0.01, random);
        for (int axis = 0; axis < 3; axis++) {
          points[(patch * neighbours + index) * 3 + axis] = (float) point[axis];
        }
      }
    }
    try (Blas blas = Device.best().open()) {
      float[] normals = of(blas, blas.upload(points).asBatch(ROW_MAJOR, count, neighbours, 3));
      double least = 1;
      for (int patch = 0; patch < count; patch++) {
        double cosine = 0;
        for (int axis = 0; axis < 3; axis++) {
          cosine += (double) normals[patch * 3 + axis] * points[patch * neighbours * 3 + axis];
        }
        least = Math.min(least, Math.abs(cosine));
      }
      System.out.printf(
          "%d normals, the worst %.1f degrees off%n", count, Math.toDegrees(Math.acos(least)));
    }
  }

  /** A random point of the sphere, about so far from a given one. */
  private static double[] onSphere(double[] near, double spread, Random random) {
    double x = random.nextGaussian(near[0], spread);
    double y = random.nextGaussian(near[1], spread);
    double z = random.nextGaussian(near[2], spread);
    double length = Math.sqrt(x * x + y * y + z * z);
    return new double[] {x / length, y / length, z / length};
  }
}
