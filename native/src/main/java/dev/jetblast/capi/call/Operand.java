package dev.jetblast.capi.call;

import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Type;
import dev.jetblast.internal.standin.Shape;

/** The memory that a caller has passed for one parameter. */
public record Operand(Call call, Parameter parameter, Shape shape) {
  /** The operand of a call whose options and sizes are valid. */
  public static Operand of(Call call, Parameter parameter) {
    return new Operand(call, parameter, Shapes.of(call, parameter));
  }

  public Role role() {
    return parameter.role();
  }

  public Type type() {
    return parameter.type(call.type());
  }

  /** Its address or {@code cl_mem}. */
  public long handle() {
    return call.slot(parameter.slot());
  }

  /** Its offset, or the address of a list of them. */
  public long offset() {
    return call.slot(parameter.slot() + Parameter.OFFSET);
  }

  public long step() {
    return call.step(role());
  }

  /** The stride between the items of a strided batch. */
  public long stride() {
    return call.slot(parameter.slot() + Parameter.STRIDE);
  }
}
