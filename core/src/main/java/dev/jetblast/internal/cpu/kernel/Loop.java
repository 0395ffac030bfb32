package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.operation.Precision;

/** The source of a kernel. It is a record of all that is fixed when the kernel is compiled. */
public interface Loop {
  /** Asks for the widest vectors that the target has. */
  int WIDEST = 1 << 16;

  /** Asks for one element at a time, as operands with an increment need. */
  int SINGLE = 1;

  Code write(Target target);

  /** Starts code whose arithmetic is the wider of that of two types. */
  static Code begin(Target target, Precision one, Precision other, int mostLanes) {
    Storage arithmetic = one.isDouble() || other.isDouble() ? Storage.F64 : Storage.F32;
    boolean converts = storage(one) != arithmetic || storage(other) != arithmetic;
    return new Code(target, arithmetic, one.components(), mostLanes, converts);
  }

  static Code begin(Target target, Precision precision, int mostLanes) {
    return begin(target, precision, precision, mostLanes);
  }

  static Storage storage(Precision precision) {
    if (precision.isNarrow()) {
      return precision == Precision.F16 ? Storage.F16 : Storage.BF16;
    }
    return precision.isDouble() ? Storage.F64 : Storage.F32;
  }
}
