package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/** A view with its segment at hand. Make it on the calling thread; any thread may then use it. */
record Operand(View view, MemorySegment data, Precision precision) {
  Operand(View view) {
    this(view, ((HostMemory) view.memory()).shared(), view.precision());
  }

  Operand conjugated() {
    return new Operand(view.conjugated(), data, precision);
  }

  /** The position of an item's first element. */
  long start(long item) {
    return view.offset() + view.batch().start(item);
  }

  Value load(long position, Value into) {
    into.complex = precision.isComplex();
    if (!precision.isComplex()) {
      return into.set(precision.load(data, position), 0);
    }
    double imaginary = precision.load(data, 2 * position + 1);
    return into.set(precision.load(data, 2 * position), view.conjugate() ? -imaginary : imaginary);
  }

  void store(long position, Value value) {
    if (precision.isComplex()) {
      precision.store(data, 2 * position, value.real);
      precision.store(data, 2 * position + 1, value.imaginary);
    } else {
      precision.store(data, position, value.real);
    }
  }

  /** Sets an element to {@code alpha sum + beta element}; a zero factor hides even a NaN. */
  void blend(long position, Value alpha, Value sum, Value beta, boolean onlyReal, Value scratch) {
    if (beta.isZero()) {
      scratch.set(0, 0);
    } else {
      load(position, scratch);
      scratch.set(scratch.real, onlyReal ? 0 : scratch.imaginary).scale(beta);
    }
    if (!alpha.isZero()) {
      sum.complex = precision.isComplex();
      scratch.add(sum.scale(alpha));
    }
    store(position, onlyReal ? scratch.set(scratch.real, 0) : scratch);
  }

  /** Any element of an item, stored or implied by the structure. */
  Value element(long item, long row, long column, Value into) {
    Structure structure = view.structure();
    if (row == column && structure.kind() == Kind.UNIT_DIAGONAL) {
      return into.set(1, 0);
    }
    boolean stored = structure.isStored(row, column);
    if (!stored
        && !(structure.isMirrored() && structure.isStored(/* row= */ column, /* column= */ row))) {
      return into.set(0, 0);
    }
    load(
        view.batch().start(item) + view.position(stored ? row : column, stored ? column : row),
        into);
    if (structure.kind() == Kind.HERMITIAN && (row == column || !stored)) {
      into.imaginary = row == column ? 0 : -into.imaginary;
    }
    return into;
  }
}
