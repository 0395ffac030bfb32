package dev.jetblast.internal.cpu.code;

import static dev.jetblast.internal.cpu.code.Register.NONE;

import dev.jetblast.internal.cpu.code.Register.Kind;

/**
 * A place in an operand. Distances count components. Loads convert to the arithmetic of the code,
 * and stores round once to the operand's type.
 *
 * <p>A pointer at a constant distance from a variable one shares its register, and moves with it.
 */
public final class Pointer {
  /** The bits of a double after its first 13, which are two more than F16 keeps. */
  private static final long DROPPED_BITS = (1L << 40) - 1;

  private static final int LINE_BYTES = 64;
  private static final int STREAM_BYTES = 1024;

  private final Code code;
  private final Register register;
  private final long offset;

  Pointer(Code code, Register register, long offset) {
    this.code = code;
    this.register = register;
    this.offset = offset;
  }

  public Pointer plus(long distance) {
    return new Pointer(code, register, offset + distance);
  }

  public Pointer plus(Int distance) {
    if (distance.isConstant()) {
      return plus(distance.constant);
    }
    Register sum = code.newRegister(Kind.POINTER, register.operand());
    code.emit(Op.ADD_INT, sum, register, distance.register, 0);
    return new Pointer(code, sum, offset + distance.constant);
  }

  /** A copy that can be advanced. */
  public Pointer variable() {
    Register copy = code.newRegister(Kind.POINTER, register.operand());
    code.emit(Op.ADD_INT, copy, register, NONE, offset);
    return new Pointer(code, copy, 0);
  }

  public void advance(Int distance) {
    code.emit(Op.ADD_INT, register, register, distance.register, distance.constant);
  }

  /** Lanes outside the span are zero. */
  public Vec load(Span span) {
    return read(Op.LOAD, span);
  }

  /** One component in all lanes. */
  public Vec broadcast(Int index) {
    return read(Op.BROADCAST, new Span(index, 1));
  }

  /**
   * A span of at least two lanes and at most half of all, again and again. It needs machine code.
   */
  public Vec repeated(Span span) {
    return read(Op.REPEAT, span);
  }

  public void store(Span span, Vec value) {
    Storage storage = code.storage(register);
    Vec rounded = value;
    if (storage != Storage.F64 && value.isDouble()) {
      rounded = (storage == Storage.F32 ? value : roundedToOdd(value)).converted();
    }
    if (storage == Storage.BF16 && code.target().roundsToBfloat16()) {
      access(Op.STORE_ROUNDED, NONE, span, rounded.register);
    } else {
      storeBits(span, storage == Storage.BF16 ? roundedToBfloat16(rounded) : rounded);
    }
  }

  /** Stores what was loaded from the same type. Unless that is F16, even a NaN keeps its bits. */
  public void storeBits(Span span, Vec value) {
    access(Op.STORE, NONE, span, value.register);
  }

  public Int loadInteger(Int index) {
    Register target = code.newRegister(Kind.INTEGER, -1);
    access(Op.LOAD_INT, target, new Span(index, 1), NONE);
    return new Int(code, target, 0);
  }

  public void storeInteger(Int index, Int value) {
    access(Op.STORE_INT, NONE, new Span(index, 1), value.inRegister());
  }

  /** Asks for a cache line, which may lie outside the operand. */
  public void prefetch(Int index) {
    access(Op.PREFETCH, NONE, new Span(index, 1), NONE);
  }

  /**
   * Asks for what a sweep will need some way after a span, once for each line of the cache. The
   * processor's own prefetcher stops at the end of each page.
   */
  public void prefetchAfter(Span span) {
    int bytes = code.storage(register).bytes();
    if (span.lanes() > code.components() && span.start().constant * bytes % LINE_BYTES == 0) {
      prefetch(span.start().plus(STREAM_BYTES / bytes));
    }
  }

  /** How many components lie before the next line of the cache; 0 where the address is unknown. */
  public Int distanceToLine() {
    if (!code.target().isMachineCode()) {
      return code.integer(0);
    }
    Register distance = code.newRegister(Kind.INTEGER, -1);
    code.emit(Op.DISTANCE_TO_LINE, distance, register, NONE, offset);
    return new Int(code, distance, 0);
  }

  /** As {@link #prefetch}, for a line that is not needed soon. */
  public void prefetchFar(Int index) {
    access(Op.PREFETCH_FAR, NONE, new Span(index, 1), NONE);
  }

  private Vec read(Op op, Span span) {
    Vec loaded = code.newVector(code.storage(register) == Storage.F64);
    access(op, loaded.register, span, NONE);
    return loaded.isDouble() == code.isDouble() ? loaded : loaded.converted();
  }

  private void access(Op op, Register target, Span span, Register value) {
    Int start = span.start();
    code.emit(
        new Instruction(
            op,
            target,
            register,
            start.register,
            value,
            NONE,
            offset + start.constant,
            span.lanes()));
  }

  /**
   * Truncates, and sets the last bit kept if anything was dropped. The result is exact in F32, and
   * is a tie between two 16-bit numbers only if the value was, so two roundings act as one.
   */
  private static Vec roundedToOdd(Vec value) {
    Vec dropped = value.bitsLike(DROPPED_BITS);
    return value.and(dropped).plusBits(dropped).or(value).and(value.bitsLike(~DROPPED_BITS));
  }

  /** Leaves the nearest BF16, or the even one of two, in the upper half. */
  private static Vec roundedToBfloat16(Vec value) {
    Vec odd = value.shiftedRight(16).and(value.bitsLike(1));
    Vec rounded = value.plusBits(value.bitsLike(0x7fff)).plusBits(odd);
    return value.ifEqual(value, rounded, value.bitsLike(0x7fc00000));
  }
}
