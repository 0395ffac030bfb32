package dev.jetblast.capi.clblast;

import dev.jetblast.DriverException;
import dev.jetblast.capi.table.Role;

/** CLBlast's status codes, the first of which are OpenCL's. */
final class Status {
  static final int SUCCESS = 0;
  static final int INVALID_VALUE = -30;
  static final int INVALID_COMMAND_QUEUE = -36;
  static final int INVALID_DIMENSION = -1017;
  static final int UNKNOWN_ERROR = -2040;
  static final int DATABASE_ERROR = -2041;
  static final int NO_DOUBLE_PRECISION = -2044;
  static final int MISSING_OVERRIDE_PARAMETER = -2047;
  static final int INVALID_BATCH_COUNT = -2049;

  /** The codes for the three faults that one operand can have. */
  record Faults(int invalidBuffer, int invalidStep, int tooShort) {}

  private static final Faults A = new Faults(-1022, -1016, -1011);
  private static final Faults B = new Faults(-1021, -1015, -1010);
  private static final Faults C = new Faults(-1020, -1014, -1009);
  private static final Faults X = new Faults(-1019, -1013, -1008);
  private static final Faults Y = new Faults(-1018, -1012, -1007);
  private static final Faults Z = new Faults(-2038, -2037, -2036);
  private static final Faults SCALAR = new Faults(-2043, -2043, -2042);

  private Status() {}

  static Faults faults(Role operand) {
    return switch (operand) {
      case A, IMAGES -> A;
      case B, PATCHES, KERNELS -> B;
      case C, RESULTS -> C;
      case X -> X;
      case Y -> Y;
      case Z -> Z;
      default -> SCALAR;
    };
  }

  static int of(DriverException failure) {
    return switch (failure.code()) {
      case "CL_COMPILER_NOT_AVAILABLE" -> -3;
      case "CL_MEM_OBJECT_ALLOCATION_FAILURE" -> -4;
      case "CL_OUT_OF_RESOURCES" -> -5;
      case "CL_OUT_OF_HOST_MEMORY" -> -6;
      case "CL_BUILD_PROGRAM_FAILURE" -> -11;
      case "CL_INVALID_COMMAND_QUEUE" -> INVALID_COMMAND_QUEUE;
      case "CL_INVALID_MEM_OBJECT" -> -38;
      case "CL_INVALID_BUFFER_SIZE" -> -61;
      default -> UNKNOWN_ERROR;
    };
  }
}
