package dev.jetblast.internal.trial;

import dev.jetblast.BandMatrix;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.HermitianMatrix;
import dev.jetblast.MatrixOperand;
import dev.jetblast.SymmetricMatrix;
import dev.jetblast.SymmetricOperand;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.TriangularOperand;
import dev.jetblast.VectorOperand;
import dev.jetblast.internal.trial.MatrixShape.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A buffer with its view, and the matrices that it stands for before the call. As {@link Values} it
 * includes what is not stored: zeros, a unit diagonal or the mirror image of a triangle.
 */
public final class Operand implements Values {
  private static final int MOST_KEPT = 1 << 20;

  /** What a routine does with an operand. */
  public enum Role {
    IN,
    /** An input that is never a batch, though the others may be. */
    SHARED,
    /** Overwritten without being read, so it starts as NaN. */
    OUT,
    INOUT;

    public boolean isOutput() {
      return this == OUT || this == INOUT;
    }
  }

  /** Two sides that must agree within a bound, at each stored element of an output. */
  public record Equation(Values left, Values right, Bound bound) {}

  public final String name;
  public final DeviceBuffer<ElementType> buffer;
  public final Role role;
  final Format format;
  final int components;

  /** One for the whole batch, or one for each item if their shapes differ. */
  private final List<Placement> placements;

  private final List<Object> views;

  /** The elements of a small operand, once computed: a product asks for each many times. */
  private @Nullable Exact @Nullable [] kept;

  private final int keptRows;
  private final int keptColumns;
  private final int keptItemStep;
  private Values contents = Values.constant(Exact.NAN);
  private LongPredicate unreadItems = _ -> false;
  private boolean read;
  private boolean onDevice;
  private @Nullable Equation reference;
  private @Nullable Equation residual;

  Operand(
      String name,
      Role role,
      DeviceBuffer<ElementType> buffer,
      List<Placement> placements,
      List<Object> views) {
    this.name = name;
    this.role = role;
    this.buffer = buffer;
    this.placements = placements;
    this.views = views;
    format = Format.of(buffer.type());
    components = buffer.type().isComplex() ? 2 : 1;
    read = role != Role.OUT;
    MatrixShape shape = placement(0).shape;
    boolean small =
        placements.size() == 1 && (double) items() * shape.rows() * shape.columns() <= MOST_KEPT;
    keptRows = small ? (int) shape.rows() : 0;
    keptColumns = small ? (int) shape.columns() : 0;
    keptItemStep = items() == 1 ? 0 : keptRows * keptColumns;
  }

  public ElementType type() {
    return buffer.type();
  }

  /** The items that are stored, which is 1 if one serves the whole batch. */
  public long items() {
    return placements.size() * placements.getFirst().items;
  }

  public Placement placement(long item) {
    return placements.get(placements.size() == 1 ? 0 : (int) item);
  }

  /** The position of an element in the buffer, or -1 if it is not stored. */
  public long position(long item, long row, long column) {
    Placement placement = placement(item);
    return placement.position(placement.items == 1 ? 0 : item, row, column);
  }

  long start(long item) {
    return placement(item).start(placements.size() == 1 ? item : 0);
  }

  /** Whether a triangle is the lower one. */
  boolean isLower() {
    return placement(0).shape.lower();
  }

  /** The bytes that the routine must read and write. */
  double bytes() {
    return placements.stream().mapToDouble(one -> one.items * (double) one.shape.elements()).sum()
        * type().bytes()
        * ((read ? 1 : 0) + (role.isOutput() ? 1 : 0));
  }

  // The contents before the call.

  /** Sets the contents. Whatever lies outside the stored part is ignored. */
  Operand holds(Values values) {
    return holds(values, false);
  }

  Operand holds(Values values, boolean alreadyOnDevice) {
    contents = values;
    kept = null;
    onDevice = alreadyOnDevice;
    return this;
  }

  boolean isOnDevice() {
    return onDevice;
  }

  /** The contract says that the routine does not read it then, so those items hold NaN. */
  Operand unreadWhereZero(Factor factor) {
    read &= !factor.isZero();
    kept = null;
    if (factor.items() != null && items() > 1) {
      unreadItems = item -> factor.at(item, 0, 0).isZero();
    }
    return this;
  }

  @Override
  public Exact at(long item, long row, long column) {
    if (row >= keptRows || column >= keptColumns) {
      return compute(item, row, column);
    }
    int index = (int) (item * keptItemStep + column * keptRows + row);
    var all = kept;
    if (all == null) {
      all = new Exact[(int) items() * keptRows * keptColumns];
      kept = all;
    }
    Exact known = all[index];
    if (known == null) {
      known = compute(item, row, column);
      all[index] = known;
    }
    return known;
  }

  private Exact compute(long item, long row, long column) {
    Placement placement = placement(item);
    MatrixShape shape = placement.shape;
    if (shape.stores(row, column)) {
      long own = items() == 1 ? 0 : item;
      if (!read || unreadItems.test(own)) {
        return Exact.NAN;
      }
      Exact value = contents.at(own, placement.leading == 0 ? 0 : row, column);
      return row == column && shape.kind() == Kind.HERMITIAN ? value.realPart() : value;
    }
    if (shape.isMirrored() && shape.stores(/* row= */ column, /* column= */ row)) {
      Exact mirror = at(item, /* row= */ column, /* column= */ row);
      return shape.kind() == Kind.HERMITIAN ? mirror.conjugated() : mirror;
    }
    return row == column && shape.kind() == Kind.UNIT_TRIANGULAR ? Exact.ONE : Exact.ZERO;
  }

  @Override
  public boolean repeats() {
    return contents.repeats() && placements.size() == 1 && placement(0).shape.isDense();
  }

  // What must hold after the call. An operand of which nothing is said must not change.

  /** The reference for each stored element. */
  void becomes(Values wanted, Bound bound) {
    boolean hermitian = placement(0).shape.kind() == Kind.HERMITIAN;
    Values quick = wanted.repeats() ? wanted.cached(true, true) : wanted;
    Values real =
        (item, row, column) -> {
          Exact value = quick.at(item, row, column);
          return row == column ? value.realPart() : value;
        };
    reference = new Equation(hermitian ? real : quick, result(), bound);
  }

  /**
   * A residual, for a result that is not unique or that is costly to compute. The left side is made
   * from {@link #result}, and the bound is relative to its terms.
   */
  void satisfies(Values left, Values right, Bound bound) {
    residual = new Equation(left, right, bound);
  }

  /** The wanted elements on the left, and the computed ones on the right. */
  public Optional<Equation> reference() {
    return Optional.ofNullable(reference);
  }

  public Optional<Equation> residual() {
    return Optional.ofNullable(residual);
  }

  /** The stored elements as the call left them, read from the device when they are asked for. */
  Values result() {
    Download stored = new Download(buffer);
    return (item, row, column) -> {
      long position = position(item, row, column);
      return position < 0 ? Exact.ZERO : stored.at(position);
    };
  }

  // The view, as the type that a routine takes.

  @SuppressWarnings("unchecked") // The description that made the operand knows its type and shape.
  private <V> List<V> views() {
    return (List<V>) views;
  }

  <T extends ElementType> VectorOperand<T> vectors() {
    return this.<VectorOperand<T>>views().getFirst();
  }

  <T extends ElementType> DeviceVector<T> vector() {
    return this.<DeviceVector<T>>views().getFirst();
  }

  <T extends ElementType> MatrixOperand<T> matrices() {
    return this.<MatrixOperand<T>>views().getFirst();
  }

  DeviceMatrix<ElementType> matrix() {
    return eachMatrix().getFirst();
  }

  List<DeviceMatrix<ElementType>> eachMatrix() {
    return views();
  }

  BandMatrix<ElementType> band() {
    return this.<BandMatrix<ElementType>>views().getFirst();
  }

  TriangularOperand<ElementType> triangles() {
    return this.<TriangularOperand<ElementType>>views().getFirst();
  }

  TriangularMatrix<ElementType> triangle() {
    return this.<TriangularMatrix<ElementType>>views().getFirst();
  }

  SymmetricOperand<ElementType> hermitians() {
    return triangles().hermitian();
  }

  SymmetricMatrix<ElementType> symmetric() {
    return triangle().symmetric();
  }

  HermitianMatrix<ElementType> hermitian() {
    return triangle().hermitian();
  }
}
