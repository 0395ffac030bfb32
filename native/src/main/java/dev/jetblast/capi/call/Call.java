package dev.jetblast.capi.call;

import dev.jetblast.Complex;
import dev.jetblast.Convolution;
import dev.jetblast.Layout;
import dev.jetblast.Triangle;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Routine;
import dev.jetblast.capi.table.Symbol;
import dev.jetblast.capi.table.Type;

/**
 * The arguments of one call, read from the array of slots that its C entry point has filled.
 *
 * @param address where its slots are; see {@link Parameter}
 */
public record Call(Symbol symbol, long address) {
  public static Call at(long address) {
    return new Call(Symbol.of((int) Pointers.word(address, 0)), address);
  }

  public Api api() {
    return symbol.api();
  }

  public Routine routine() {
    return symbol.routine();
  }

  public Action action() {
    return routine().action();
  }

  public Type type() {
    return symbol.type();
  }

  public boolean has(Role role) {
    return routine().has(role);
  }

  /** A count, a handle or an address. */
  public long get(Role role) {
    return slot(routine().parameter(role).slot());
  }

  /** An operand's increment or leading dimension; 0 if it has neither. */
  public long step(Role role) {
    return slot(routine().parameter(role).slot() + Parameter.STEP);
  }

  long slot(int index) {
    return Pointers.word(address, index);
  }

  /** An option as its Fortran letter, such as 'T'; 0 if its value is not valid. */
  public char option(Role role) {
    return role.letter(api(), get(role));
  }

  /** The value of a scalar such as alpha; for a list of them, the first. */
  public Complex factor(Role role) {
    return Pointers.value(routine().parameter(role).type(type()), get(role));
  }

  /** Whether the routine has this factor, and it is zero. */
  public boolean isZero(Role role) {
    if (!has(role)) {
      return false;
    }
    Complex value = factor(role);
    return value.real() == 0 && value.imaginary() == 0;
  }

  Layout layout() {
    return option(Role.LAYOUT) == 'R' ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR;
  }

  Triangle triangle() {
    return option(Role.TRIANGLE) == 'L' ? Triangle.LOWER : Triangle.UPPER;
  }

  boolean transposes(Role role) {
    return option(role) != 'N';
  }

  boolean onLeft() {
    return option(Role.SIDE) == 'L';
  }

  /** The number of items; 1 for a routine without batches. */
  public long count() {
    return has(Role.BATCH_COUNT) ? get(Role.BATCH_COUNT) : 1;
  }

  public Convolution convolution() {
    Convolution convolution =
        Convolution.of(
                get(Role.CHANNELS),
                get(Role.HEIGHT),
                get(Role.WIDTH),
                get(Role.KERNEL_H),
                get(Role.KERNEL_W))
            .withPadding(get(Role.PAD_H), get(Role.PAD_W))
            .withStride(get(Role.STRIDE_H), get(Role.STRIDE_W))
            .withDilation(get(Role.DILATION_H), get(Role.DILATION_W));
    return option(Role.MODE) == 'F' ? convolution.flipped() : convolution;
  }

  /** Prints a problem that neither a status code nor an argument position can express. */
  public void report(String problem) {
    report(symbol.name(), problem);
  }

  public static void report(String function, String problem) {
    System.err.println("jetblast: " + function + ": " + problem);
  }
}
