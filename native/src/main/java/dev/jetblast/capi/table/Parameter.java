package dev.jetblast.capi.table;

/**
 * One parameter of a routine in {@code routines.txt}.
 *
 * <p>A call reaches Java as an array of 64-bit slots, with the same layout in all three
 * conventions. The first slot identifies the function. A scalar's slot holds its address. An
 * operand has four: its address or {@code cl_mem}; its offset, or the address of a list of offsets;
 * its step, which is its increment or leading dimension; and its stride from item to item.
 *
 * @param slot the first of its slots
 */
public record Parameter(Role role, Form form, boolean written, int slot) {
  public static final int OFFSET = 1;
  public static final int STEP = 2;
  public static final int STRIDE = 3;

  int slots() {
    return role.kind().isOperand() ? STRIDE + 1 : 1;
  }

  /** Whether an increment or a leading dimension comes with it. */
  public boolean hasStep() {
    return role.kind() == Role.Kind.VECTOR
        || (role.kind() == Role.Kind.MATRIX && form != Form.PACKED);
  }

  /** The type of its elements in a routine of the given type. */
  public Type type(Type routine) {
    return switch (form) {
      case REAL -> routine.real();
      case DOUBLE -> Type.D;
      default -> routine;
    };
  }
}
