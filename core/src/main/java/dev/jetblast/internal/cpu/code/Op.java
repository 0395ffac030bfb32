package dev.jetblast.internal.cpu.code;

/**
 * What an {@link Instruction} does. An address is the pointer {@code a}, plus the integer {@code b}
 * if there is one, plus the constant, all in components.
 */
public enum Op {
  /** The start of the target's operand, at the position that the call gives. */
  OPERAND,
  /** The call's number with the constant as its index. */
  NUMBER,
  /** {@code a + b + constant}, where either register may be absent and {@code a} a pointer. */
  ADD_INT,
  SUBTRACT_INT,
  /** {@code a b}, or without {@code b}, {@code a constant}. */
  MULTIPLY_INT,
  MIN_INT,
  MAX_INT,
  /** The bits that {@code a} shares with the constant. */
  AND_INT,
  /** The components of the whole elements between an address and the next line of the cache. */
  DISTANCE_TO_LINE,
  LOAD_INT,
  /** Stores {@code c}. */
  STORE_INT,
  /** The first lane, truncated. A value that does not fit gives any integer. */
  TO_INT,

  /** A jump target, whose number is the constant. */
  LABEL,
  /** A label that a later jump returns to. */
  LOOP,
  JUMP_IF_LESS,
  JUMP_UNLESS_LESS,
  /**
   * From here on, masked instructions take the first {@code a} lanes, but for the first {@code b}.
   */
  MASK,

  /** Loads the instruction's lanes and clears the others. 16 bits become F32. */
  LOAD,
  /** Stores lanes of {@code c}. F16 is rounded to nearest, and BF16 is truncated. */
  STORE,
  /** The same for BF16, which is rounded to nearest. */
  STORE_ROUNDED,
  /** Loads one component into all lanes. */
  BROADCAST,
  /** Loads the instruction's lanes, F32 or F64, again and again. Only machine code has it. */
  REPEAT,
  PREFETCH,
  /** A prefetch into the second-level cache only. */
  PREFETCH_FAR,
  /** The call's number with the constant as its index, as a factor in all lanes. */
  FACTOR,
  /** Writes the first lane over the call's number with the constant as its index. */
  RESULT,
  /** The entry of {@link Code#constants} with the constant as its index. */
  CONSTANT,

  MOVE,
  /** Between F32 and F64. */
  CONVERT,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  SQRT,
  ABS,
  /** {@code c + a b}, rounded once if the processor can do that. */
  ADD_PRODUCT,
  /** {@code c - a b}, likewise. */
  SUBTRACT_PRODUCT,
  /** {@code a < b ? c : d}. */
  SELECT_LESS,
  /** {@code a == b ? c : d}. */
  SELECT_EQUAL,
  /** Lane i gets lane {@code i ^ constant}. The constant is a power of two. */
  EXCHANGE,
  /** Lane i gets the lane that the i-th four bits of the constant name. */
  PERMUTE,
  /**
   * Lane i gets lane i of {@code a}, or if {@code i & constant} is set, lane {@code i ^ constant}
   * of {@code b}.
   */
  LOWER_LANES,
  /**
   * Lane i gets lane {@code i ^ constant} of {@code a}, or if {@code i & constant} is set, lane i
   * of {@code b}.
   */
  UPPER_LANES,
  /** {@code b} in the lanes whose bit of the constant is set, else {@code a}. */
  BLEND,
  /** {@code b} in the lanes of the mask, else {@code a}. */
  BLEND_MASKED,

  // These take the bits of each lane as an unsigned integer.
  AND,
  OR,
  ADD_BITS,
  SHIFT_LEFT,
  SHIFT_RIGHT
}
