package dev.jetblast.internal.trial;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import java.util.List;

/**
 * What a description leaves open: the layout and contents of operands, the factors, and the
 * routine's options. The defaults take what the call and the description suggest.
 */
public interface Inputs {
  /** What a description itself varies from item to item repeats after so many. */
  int USUAL_ITEM_PERIOD = 13;

  /** Whether all values are small integers, so that results are exact in any order of summing. */
  boolean exact();

  /** New random values at each call, all representable in the type. */
  Values random(ElementType type);

  /** The contents of a new operand. Whoever writes them to the device says so in {@link #fills}. */
  default Values random(Operand operand) {
    return random(operand.type());
  }

  /** Contents for a triangle that is well conditioned; as a Hermitian matrix, definite. */
  Values solvable(Operand triangle);

  /** A factor for each item, as a column. */
  default Values factors(ElementType type) {
    return random(type);
  }

  /** Whether the contents of each operand are on the device once they are handed out. */
  default boolean fills() {
    return false;
  }

  /** The period with which the items of a batch repeat. */
  default long itemPeriod() {
    return Long.MAX_VALUE;
  }

  /** What a buffer holds outside its operand. */
  default double padding() {
    return Double.NaN;
  }

  /** The buffer of an operand. */
  default DeviceBuffer<ElementType> allocate(Blas blas, ElementType type, long length) {
    return blas.allocate(type, length);
  }

  /** The elements after the operand's last, which show a write past the end. */
  default long guard() {
    return 0;
  }

  /**
   * How an operand lies in its buffer. An output is never conjugated, and its items never coincide.
   *
   * @param batched whether it may be a batch
   */
  default Arrangement arrangement(
      Arrangement usual, MatrixShape shape, boolean output, boolean batched) {
    return usual;
  }

  /** The increment of a vector, which is not zero for an output. */
  default long increment(boolean output) {
    return 1;
  }

  /** The usual value of an option, or one of the others. */
  default <V> V option(String name, V usual, List<V> others) {
    return usual;
  }

  default Complex factor(String name, Complex usual) {
    return usual;
  }
}
