package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;

/**
 * The packed products that share one {@link Blocking}.
 *
 * @param large whether c has several of the largest tiles in both directions
 */
public record PackedClass(Precision precision, boolean large) {
  /** What profiles call these products. */
  public static final String FAMILY = "gemm-packed";

  private static final int LARGE_SIDE = 1024;

  public static PackedClass of(Gemm gemm) {
    return of(gemm.a().precision(), gemm.c().rows(), gemm.c().columns());
  }

  static PackedClass of(Precision inputs, long rows, long columns) {
    return new PackedClass(inputs, Math.min(rows, columns) >= LARGE_SIDE);
  }
}
