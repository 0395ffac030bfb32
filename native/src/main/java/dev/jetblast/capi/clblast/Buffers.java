package dev.jetblast.capi.clblast;

import static dev.jetblast.capi.clblast.Refusal.require;
import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.Place;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Type;

/** Checks the caller's buffers, each with CLBlast's status for its fault, and wraps them. */
final class Buffers {
  private Buffers() {}

  /** Returns an operand's place, whose buffer the caller closes. */
  static Place wrap(Blas blas, Call call, Parameter parameter) {
    Status.Faults faults = Status.faults(parameter.role());
    try {
      return wrap(blas, Operand.of(call, parameter), faults);
    } catch (ArithmeticException pastAnyBuffer) {
      throw new Refusal(faults.tooShort());
    }
  }

  private static Place wrap(Blas blas, Operand operand, Status.Faults faults) {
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
    } catch (Refusal notABuffer) {
      throw new Refusal(faults.invalidBuffer());
    }
    require(length <= bytes / counted.bytes(), faults.tooShort());
    try {
      DeviceBuffer<ElementType> buffer =
          blas.wrap(stored.element(), operand.handle(), length * parts);
      long offset = parameter.form() == Form.LISTED ? 0 : operand.offset() * parts;
      return new Place(operand, buffer, offset, step);
    } catch (IllegalArgumentException ofAnotherContext) {
      throw new Refusal(faults.invalidBuffer());
    }
  }

  /** Where the item starts that lies last in the buffer. */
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
   * A {@code size_t}; one that does not fit is as far outside any buffer as the largest that does.
   */
  private static long unsigned(long value) {
    return value < 0 ? Long.MAX_VALUE : value;
  }
}
