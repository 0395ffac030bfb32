package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.operation.Decomposition.Method;
import dev.jetblast.internal.operation.Decomposition.Sizes;
import dev.jetblast.internal.operation.Precision;
import java.util.Optional;

/**
 * The fewest threads that hold an item in their registers. Each sums its own rows, and every other
 * kernel must sum in that order too, so a team follows from the method and the sizes alone.
 *
 * @param lanes a power of two, up to a warp
 * @param bytes what each holds of the item's matrices
 */
record RegisterTeam(int lanes, int bytes) {
  static final int WARP = 32;

  /** Of the 1,020 bytes in the registers of an NVIDIA thread, these leave enough to work with. */
  private static final int MOST_BYTES = 600;

  /** A whole warp may spill a few columns, since the item soon shrinks. */
  private static final int MOST_BYTES_IN_WARP = 1100;

  private static final int MOST_UNROLLED_COLUMNS = 33;

  /** Empty if the item is too large, or its code would be too long. */
  static Optional<RegisterTeam> of(Precision precision, Method method, Sizes sizes) {
    boolean eigenvalues = method.findsSpectrum() && !method.findsSingularValues();
    if (sizes.n() + sizes.k() > mostColumns(precision, method, sizes)) {
      return Optional.empty();
    }
    // V always counts, so that singular values are the same with and without vectors.
    int rowsOfV = method.findsSingularValues() ? sizes.n() : 0;
    for (int lanes = 1; lanes <= (eigenvalues ? 1 : WARP); lanes *= 2) {
      int elements =
          Math.ceilDiv(sizes.m(), lanes) * (sizes.n() + sizes.k())
              + Math.ceilDiv(rowsOfV, lanes) * sizes.n();
      int bytes = elements * precision.bytes();
      if (bytes <= (lanes < WARP ? MOST_BYTES : MOST_BYTES_IN_WARP)) {
        return Optional.of(new RegisterTeam(lanes, bytes));
      }
    }
    return Optional.empty();
  }

  /** The methods whose loops are rolled up go on until they spill so much that they gain little. */
  private static int mostColumns(Precision precision, Method method, Sizes sizes) {
    if (method.findsSpectrum()) {
      // The code grows with the cube. For the eigenvectors of 12 columns it compiles for 30 s.
      return method.findsSingularValues() ? 10 : 8;
    }
    boolean single = precision == Precision.F32;
    return switch (method) {
      case INVERSE -> single ? 88 : precision == Precision.F64 ? 60 : MOST_UNROLLED_COLUMNS;
      case QR -> single ? 48 : MOST_UNROLLED_COLUMNS;
      case LEAST_SQUARES -> single && sizes.k() <= 4 ? 48 : MOST_UNROLLED_COLUMNS;
      default -> MOST_UNROLLED_COLUMNS;
    };
  }

  /** Into how many interleaved parts a sum over rows is split. */
  static int parts(Precision precision, Method method, Sizes sizes) {
    return of(precision, method, sizes).map(RegisterTeam::lanes).orElse(1);
  }

  /** A cap for a thread. Without one, the compiler spends all registers on loading early. */
  int mostRegisters() {
    int words = bytes / Integer.BYTES;
    return lanes == 1 || words > 128 ? 256 : words > 72 ? 168 : 128;
  }
}
