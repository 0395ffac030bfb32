package dev.jetblast.internal.cpu.code;

import static dev.jetblast.internal.cpu.code.Register.NONE;

import dev.jetblast.internal.cpu.code.Register.Kind;

/**
 * An integer of a kernel: a constant, plus a register if it is known only at run time. Arithmetic
 * on constants costs no instruction, so the same source gives a general kernel and an exact one.
 *
 * <p>A sum of a variable and a constant shares the variable's register, and so changes with it.
 */
public final class Int {
  private final Code code;
  final Register register;
  final long constant;

  Int(Code code, Register register, long constant) {
    this.code = code;
    this.register = register;
    this.constant = constant;
  }

  public boolean isConstant() {
    return !register.exists();
  }

  public boolean is(long value) {
    return isConstant() && constant == value;
  }

  public Int plus(long other) {
    return new Int(code, register, constant + other);
  }

  public Int plus(Int other) {
    if (isConstant() || other.isConstant()) {
      return new Int(code, isConstant() ? other.register : register, constant + other.constant);
    }
    return result(Op.ADD_INT, register, other.register, 0).plus(constant + other.constant);
  }

  public Int minus(Int other) {
    return other.isConstant()
        ? plus(-other.constant)
        : result(Op.SUBTRACT_INT, inRegister(), other.inRegister(), 0);
  }

  public Int times(long other) {
    if (isConstant() || other == 0) {
      return code.integer(constant * other);
    }
    return other == 1
        ? this
        : result(Op.MULTIPLY_INT, register, NONE, other).plus(constant * other);
  }

  public Int times(Int other) {
    if (isConstant() || other.isConstant()) {
      return isConstant() ? other.times(constant) : times(other.constant);
    }
    return result(Op.MULTIPLY_INT, inRegister(), other.inRegister(), 0);
  }

  public Int min(Int other) {
    return result(Op.MIN_INT, inRegister(), other.inRegister(), 0);
  }

  public Int max(Int other) {
    return result(Op.MAX_INT, inRegister(), other.inRegister(), 0);
  }

  /** The next lower multiple of a power of two. */
  public Int roundedDown(int grain) {
    return result(Op.AND_INT, inRegister(), NONE, -grain);
  }

  /** A copy that can be changed. */
  public Int variable() {
    return copy(Kind.INTEGER);
  }

  /** Changes a variable. */
  public void set(Int value) {
    code.emit(Op.ADD_INT, register, value.register, NONE, value.constant);
  }

  /** Changes a variable. */
  public void add(Int step) {
    code.emit(Op.ADD_INT, register, register, step.register, step.constant);
  }

  Int copy(Kind kind) {
    Int copy = new Int(code, code.newRegister(kind, -1), 0);
    copy.set(this);
    return copy;
  }

  Register inRegister() {
    return constant == 0 && !isConstant() ? register : variable().register;
  }

  private Int result(Op op, Register a, Register b, long immediate) {
    Register target = code.newRegister(Kind.INTEGER, -1);
    code.emit(op, target, a, b, immediate);
    return new Int(code, target, 0);
  }
}
