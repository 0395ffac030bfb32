package dev.jetblast.internal.cpu.code;

/** A back end: what its vectors are like, and how code for them becomes a kernel. */
public interface Target {
  /** The name that {@code JETBLAST_CPU} and the list of devices use. */
  String label();

  /**
   * The width of a vector, or 0 for scalar code.
   *
   * @param converts whether the code has an operand that is not stored in its arithmetic type
   */
  int vectorBytes(boolean converts);

  /** Whether a load or store can take a number of lanes that is known only at run time. */
  boolean hasMasks(boolean converts);

  /** Whether it can at least do so at the end of a run, in the widest vectors. */
  default boolean masksTails(boolean converts) {
    return hasMasks(converts);
  }

  /** Whether one instruction can take any lanes from two vectors. */
  default boolean permutesPairs() {
    return false;
  }

  /** Whether it has {@link Op#STORE_ROUNDED}. */
  default boolean roundsToBfloat16() {
    return false;
  }

  /** How many vectors code may keep alive at a time. */
  int registers();

  /**
   * Whether kernels are machine code, which is fast from its first call. A JVM class has to warm
   * up, and is not compiled well if it is long, so there kernels should be few and short.
   */
  boolean isMachineCode();

  Kernel compile(Code code);
}
