package dev.jetblast.internal.trial;

import dev.jetblast.Complex;
import dev.jetblast.internal.trial.MatrixShape.Kind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The whole buffer of an operand on the host, before the call and as it must be after it. */
final class HostCopy {
  private static final int BLOCK_ELEMENTS = 1 << 16;

  private interface Visitor {
    void visit(long item, long row, long column, long position);
  }

  private final Operand operand;
  private final Inputs inputs;
  private final Arena arena;
  private final Format format;
  private final int components;
  private @Nullable MemorySegment before;
  private @Nullable MemorySegment after;

  HostCopy(Operand operand, Inputs inputs, Arena arena) {
    this.operand = operand;
    this.inputs = inputs;
    this.arena = arena;
    format = operand.format;
    components = operand.components;
  }

  /** Writes the contents before the call to the device, unless the inputs have done that. */
  void upload() {
    if (!operand.isOnDevice()) {
      operand.buffer.write(0, before());
    }
  }

  /** Uploads noise for a timing. It is quick to make, and as costly to multiply as real data. */
  void uploadNoise() {
    long length = operand.buffer.length();
    Random random = new Random(length);
    MemorySegment block = allocate(arena, BLOCK_ELEMENTS);
    for (long index = 0; index < (long) BLOCK_ELEMENTS * components; index++) {
      format.store(block, index, random.nextDouble(-1, 1));
    }
    for (long done = 0; done < length; done += BLOCK_ELEMENTS) {
      long elements = Math.min(BLOCK_ELEMENTS, length - done);
      operand.buffer.write(done, block.asSlice(0, elements * operand.type().bytes()));
    }
  }

  private MemorySegment allocate(Arena from, long elements) {
    return from.allocate(elements * operand.type().bytes(), Double.BYTES);
  }

  private MemorySegment before() {
    if (before == null) {
      MemorySegment image = allocate(arena, operand.buffer.length());
      double padding = inputs.padding();
      // In every type, all bits set is a NaN.
      image.fill((byte) -1);
      for (long at = 0; !Double.isNaN(padding) && at < operand.buffer.length() * components; at++) {
        format.store(image, at, padding);
      }
      Placement placement = operand.placement(0);
      boolean hermitian = placement.shape.kind() == Kind.HERMITIAN;
      double sign = placement.arrangement.conjugate() ? -1 : 1;
      fill(
          image,
          (item, row, column, position) -> {
            Exact value = operand.at(item, row, column);
            // The imaginary part of a Hermitian diagonal must not be read.
            double imaginary = hermitian && row == column ? Double.NaN : value.imaginary().high();
            store(image, position, value.real().high(), sign * imaginary);
          });
      before = image;
    }
    return before;
  }

  private void store(MemorySegment image, long position, double real, double imaginary) {
    format.store(image, position * components, real);
    if (components == 2) {
      format.store(image, position * 2 + 1, imaginary);
    }
  }

  /** Visits the stored elements of one period of items, and copies those to the other items. */
  private void fill(MemorySegment image, Visitor visitor) {
    long period = inputs.itemPeriod();
    int bytes = operand.type().bytes();
    for (long item = 0; item < operand.items(); item++) {
      Placement placement = operand.placement(item);
      if (item >= period) {
        long from = operand.start(item % period) * bytes;
        MemorySegment.copy(image, from, image, operand.start(item) * bytes, placement.span * bytes);
        continue;
      }
      MatrixShape shape = placement.shape;
      for (long column = 0; column < shape.columns(); column++) {
        long end = Math.min(shape.rows(), column + shape.below() + 1);
        for (long row = Math.max(0, column - shape.above()); row < end; row++) {
          long position = operand.position(item, row, column);
          if (position >= 0) {
            visitor.visit(item, row, column, position);
          }
        }
      }
    }
  }

  /** Describes the first element of the buffer that is not what it must be, padding included. */
  Optional<String> firstFault() {
    try (Arena scratch = Arena.ofConfined()) {
      MemorySegment actual = allocate(scratch, operand.buffer.length());
      operand.buffer.read(0, actual);
      List<String> faults = new ArrayList<>();
      // The tuner checks many candidates on one trial. A returned number may differ among them.
      if (after == null || operand.items() * operand.placement(0).span == 1) {
        after = expected(actual, faults);
      }
      long count = actual.mismatch(after) < 0 ? 0 : operand.buffer.length() * components;
      for (long index = 0; index < count && faults.isEmpty(); index++) {
        double is = format.load(actual, index);
        double wanted = format.load(after, index);
        // Zeros of either sign are equal, and so are all NaNs.
        if (is != wanted && !(Double.isNaN(is) && Double.isNaN(wanted))) {
          faults.add(element(index / components) + " is " + is + ", not " + wanted);
        }
      }
      return faults.stream().findFirst();
    }
  }

  private String element(long position) {
    return "element " + position + " of " + operand.buffer.length();
  }

  /** Checks the elements that may be inexact against their bound, before the exact comparison. */
  private MemorySegment expected(MemorySegment actual, List<String> faults) {
    Operand.Equation equation = operand.reference().or(operand::residual).orElse(null);
    if (equation == null) {
      return before();
    }
    boolean residual = operand.reference().isEmpty();
    MemorySegment image = allocate(arena, operand.buffer.length()).copyFrom(before());
    fill(
        image,
        (item, row, column, position) -> {
          Exact left = equation.left().at(item, row, column);
          Complex wanted = left.toComplex();
          double error = equation.bound().error(left, operand.type(), inputs.exact());
          if (!residual && Double.isNaN(wanted.real() + wanted.imaginary())) {
            throw new IllegalStateException("the reference of " + operand.name + " read a NaN");
          }
          if (!residual && error == 0) {
            store(image, position, wanted.real(), wanted.imaginary());
            return;
          }
          Exact right = equation.right().at(item, row, column);
          Complex is = right.toComplex();
          boolean agrees =
              residual
                  ? left.distance(right) <= error
                  : isWithin(is.real(), wanted.real(), error)
                      && isWithin(is.imaginary(), wanted.imaginary(), error);
          if (!agrees && faults.isEmpty()) {
            String what = residual ? "the residual at " + element(position) : element(position);
            faults.add(what + " gives " + is + " for " + wanted + ", allowed " + error);
          }
          long bytes = operand.type().bytes();
          MemorySegment.copy(actual, position * bytes, image, position * bytes, bytes);
        });
    return image;
  }

  /** Allows one rounding to the type on top of the error. */
  private boolean isWithin(double actual, double wanted, double error) {
    return Math.abs(actual - wanted) <= error + format.spacing(Math.abs(wanted) + error) / 2;
  }
}
