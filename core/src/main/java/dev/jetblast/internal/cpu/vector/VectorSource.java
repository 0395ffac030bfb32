package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;

/**
 * How a kernel of level 2 gets its vector contiguous and in the arithmetic type. Copying it in a
 * call of its own would take as long as a small matrix does.
 */
enum VectorSource {
  IN_PLACE,
  WIDENED,
  /** It has an increment. */
  GATHERED,
  /** With any increment. */
  CONJUGATED;

  /** A copy ends at a line of the cache, whatever its type. */
  private static final int GRAIN = 16;

  static VectorSource of(View vector, boolean conjugate) {
    if (conjugate) {
      return CONJUGATED;
    }
    return vector.rowStride() != 1 ? GATHERED : vector.precision().isNarrow() ? WIDENED : IN_PLACE;
  }

  /** The elements of scratch for a copy. */
  static long room(View vector) {
    return (vector.rows() + GRAIN - 1) & -GRAIN;
  }

  /** A masked span of such a copy as a whole vector, whose store a load need not wait for. */
  static Span whole(Code code, Span span) {
    return span.lanes() == Span.MASKED ? code.vectorAt(span.start()) : span;
  }

  /** How the caller's vector is stored, when the matrix has this type. */
  Storage storage(Precision matrix) {
    return Loop.storage(this == IN_PLACE ? matrix.arithmetic() : matrix);
  }

  /** Asks for the length and the increment, and returns the vector or its copy. */
  Pointer write(Code code, Pointer given, Pointer room) {
    Int length = code.number().times(code.components());
    Int increment = code.number();
    if (this == IN_PLACE) {
      return given;
    } else if (this == WIDENED) {
      code.sweep(
          length,
          1,
          spans -> room.store(whole(code, spans.getFirst()), given.load(spans.getFirst())));
    } else {
      code.repeat(
          length,
          new int[] {code.components()},
          (index, _) -> {
            Span element = code.elementAt(index);
            room.store(
                element,
                Elements.conjugated(given.load(element.times(increment)), this == CONJUGATED));
          });
    }
    return room;
  }
}
