package dev.jetblast.capi.call;

import dev.jetblast.BandMatrix;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Role;
import dev.jetblast.internal.standin.Shape;
import java.util.List;

/** The operands of a call as Jetblast's views. For a batch, they view the first item. */
public record Views(Call call, List<OperandLocation> locations) {
  public OperandLocation location(Role role) {
    for (OperandLocation location : locations) {
      if (location.operand().role() == role) {
        return location;
      }
    }
    throw new IllegalStateException(call.symbol().name() + " has no " + role);
  }

  public DeviceVector<ElementType> vector(Role role) {
    OperandLocation location = location(role);
    return location
        .buffer()
        .asVector(location.offset(), location.operand().shape().lines(), location.step());
  }

  /** An operand without an increment, as a vector. */
  public DeviceVector<ElementType> contiguous(Role role) {
    OperandLocation location = location(role);
    return location.buffer().asVector(location.offset(), location.operand().shape().length(), 1);
  }

  /** A contiguous operand as a row-major matrix with a column for each output pixel. */
  DeviceMatrix<ElementType> pixelRows(Role role) {
    return rows(role, Shapes.pixels(call));
  }

  /** A contiguous operand as a row-major matrix. */
  DeviceMatrix<ElementType> rows(Role role, long columns) {
    OperandLocation location = location(role);
    long rows = location.operand().shape().length() / columns;
    return location.buffer().asMatrix(Layout.ROW_MAJOR, location.offset(), rows, columns, columns);
  }

  /** A matrix as it is stored. */
  public DeviceMatrix<ElementType> matrix(Role role) {
    OperandLocation location = location(role);
    Shape shape = location.operand().shape();
    Layout layout = call.layout();
    return layout == Layout.ROW_MAJOR
        ? location
            .buffer()
            .asMatrix(layout, location.offset(), shape.lines(), shape.length(), location.step())
        : location
            .buffer()
            .asMatrix(layout, location.offset(), shape.length(), shape.lines(), location.step());
  }

  /** A matrix, transposed as its option says. */
  public DeviceMatrix<ElementType> matrix(Role role, Role transposition) {
    return switch (call.option(transposition)) {
      case 'T' -> matrix(role).transposed();
      case 'C' -> matrix(role).adjoint();
      default -> matrix(role);
    };
  }

  /** The matrix a of {@code gbmv}, transposed as its option says. */
  BandMatrix<ElementType> generalBand() {
    return switch (call.option(Role.TRANS_A)) {
      case 'T' -> band().transposed();
      case 'C' -> band().adjoint();
      default -> band();
    };
  }

  private BandMatrix<ElementType> band() {
    OperandLocation location = location(Role.A);
    Shape shape = location.operand().shape();
    // A row-major band is the transpose of the column-major one in the same memory.
    BandMatrix<ElementType> stored =
        location
            .buffer()
            .asBand(
                Layout.COLUMN_MAJOR,
                location.offset(),
                shape.length(),
                shape.lines(),
                shape.after(),
                shape.before(),
                location.step());
    return call.layout() == Layout.ROW_MAJOR ? stored.transposed() : stored;
  }

  boolean isBand() {
    return call.routine().parameter(Role.A).form() == Form.BAND;
  }

  /** The stored triangle of a square matrix, in any storage. */
  TriangularMatrix<ElementType> triangle(Role role) {
    OperandLocation location = location(role);
    return switch (location.operand().parameter().form()) {
      case BAND -> band().triangular(call.triangle());
      case PACKED ->
          location
              .buffer()
              .asPacked(call.layout(), location.offset(), call.get(Role.N), call.triangle());
      default -> matrix(role).triangular(call.triangle());
    };
  }

  /** The matrix a of a triangular product or solve, with its options applied. */
  TriangularMatrix<ElementType> triangular() {
    TriangularMatrix<ElementType> stored =
        call.option(Role.DIAGONAL) == 'U' ? triangle(Role.A).unitDiagonal() : triangle(Role.A);
    return switch (call.option(Role.TRANS_A)) {
      case 'T' -> stored.transposed();
      case 'C' -> stored.adjoint();
      default -> stored;
    };
  }

  /**
   * An n by k input of a rank-k update. Transposing it also conjugates it if the update is
   * Hermitian.
   */
  DeviceMatrix<ElementType> rankFactor(Role role, boolean hermitian) {
    if (!call.transposes(Role.TRANS_A)) {
      return matrix(role);
    }
    return hermitian ? matrix(role).adjoint() : matrix(role).transposed();
  }
}
