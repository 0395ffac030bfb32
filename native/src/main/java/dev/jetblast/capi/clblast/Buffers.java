package dev.jetblast.capi.clblast;

import static dev.jetblast.capi.clblast.StatusException.require;
import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.OperandLocation;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Type;

/** Checks and wraps the caller's buffers. A bad one gives the status that CLBlast gives for it. */
final class Buffers {
  private Buffers() {}

  /** Wraps one operand. The caller closes the buffer of the result. */
  static OperandLocation wrap(Blas blas, Call call, Parameter parameter) {
    Status.Faults faults = Status.faults(parameter.role());
    try {
      return wrap(blas, Operand.of(call, parameter), faults);
    } catch (ArithmeticException pastAnyBuffer) {
      throw new StatusException(faults.tooShort());
    }
  }

  private static OperandLocation wrap(Blas blas, Operand operand, Status.Faults faults) {
    Parameter parameter = operand.parameter();
    long step = unsigned(operand.step());
    require(!parameter.hasStep() || step >= operand.shape().width(), faults.invalidStep());
    long length = addExact(lastStart(operand), operand.shape().span(step));

    // An index has 32 bits. A real result takes the real part of an element of the routine's type.
    Type counted = parameter.form() == Form.INDEX ? Type.S : operand.call().type();
    Type stored = parameter.type(counted);
    long parts = counted.bytes() / stored.bytes();
    long bytes;
    try {
      bytes = OpenCl.bytesOf(operand.handle());
    } catch (StatusException notABuffer) {
      throw new StatusException(faults.invalidBuffer());
    }
    require(length <= bytes / counted.bytes(), faults.tooShort());
    try {
      DeviceBuffer<ElementType> buffer =
          blas.wrap(stored.element(), operand.handle(), length * parts);
      long offset = parameter.form() == Form.LISTED ? 0 : operand.offset() * parts;
      return new OperandLocation(operand, buffer, offset, step);
    } catch (IllegalArgumentException ofAnotherContext) {
      throw new StatusException(faults.invalidBuffer());
    }
  }

  /** The highest offset of any item of the batch. */
  private static long lastStart(Operand operand) {
    long count = operand.call().count();
    if (operand.parameter().form() == Form.LISTED) {
      require(operand.offset() != 0, Status.INVALID_VALUE);
      long last = 0;
      for (long item = 0; item < count; item++) {
        last = Math.max(last, unsigned(Pointers.word(operand.offset(), item)));
      }
      return last;
    }
    boolean adjacent = operand.role() == Role.IMAGES || operand.role() == Role.RESULTS;
    long stride = adjacent ? operand.shape().length() : unsigned(operand.stride());
    return addExact(unsigned(operand.offset()), multiplyExact(count - 1, stride));
  }

  /**
   * Reads a {@code size_t}. Values from 2^63 on are clamped, which still puts them outside any
   * buffer.
   */
  private static long unsigned(long value) {
    return value < 0 ? Long.MAX_VALUE : value;
  }
}
