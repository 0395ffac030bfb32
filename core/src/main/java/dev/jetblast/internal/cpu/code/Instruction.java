package dev.jetblast.internal.cpu.code;

/**
 * One step of {@link Code}. Registers that the {@link Op} does not use are {@link Register#NONE}.
 * The target may have the same place as an input.
 *
 * @param lanes how many lanes a load or store takes: a power of two, or {@link Span#MASKED}
 */
public record Instruction(
    Op op,
    Register target,
    Register a,
    Register b,
    Register c,
    Register d,
    long constant,
    int lanes) {
  /** The lane that {@link Op#PERMUTE} moves to the given one. */
  public int source(int lane) {
    return (int) (constant >>> (4 * lane)) & 15;
  }
}
