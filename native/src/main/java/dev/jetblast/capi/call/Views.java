package dev.jetblast.capi.call;

import dev.jetblast.BandMatrix;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Role;
import java.util.List;

/** The operands of a call as the library's views; of a batch, its first item. */
public record Views(Call call, List<Place> places) {
  public Place place(Role role) {
    for (Place place : places) {
      if (place.operand().role() == role) {
        return place;
      }
    }
    throw new IllegalStateException(call.symbol().name() + " has no " + role);
  }

  public DeviceVector<ElementType> vector(Role role) {
    Place place = place(role);
    return place.buffer().asVector(place.offset(), place.operand().shape().lines(), place.step());
  }

  /** An operand that has no step. */
  public DeviceVector<ElementType> run(Role role) {
    Place place = place(role);
    return place.buffer().asVector(place.offset(), place.operand().shape().length(), 1);
  }

  /** An operand that has no step, as rows with an element for each pixel of a convolution. */
  DeviceMatrix<ElementType> pixelRows(Role role) {
    return rows(role, Shape.pixels(call));
  }

  /** An operand that has no step, cut into rows. */
  DeviceMatrix<ElementType> rows(Role role, long columns) {
    Place place = place(role);
    long rows = place.operand().shape().length() / columns;
    return place.buffer().asMatrix(Layout.ROW_MAJOR, place.offset(), rows, columns, columns);
  }

  /** A matrix as it is stored. */
  public DeviceMatrix<ElementType> matrix(Role role) {
    Place place = place(role);
    Shape shape = place.operand().shape();
    Layout layout = call.layout();
    return layout == Layout.ROW_MAJOR
        ? place
            .buffer()
            .asMatrix(layout, place.offset(), shape.lines(), shape.length(), place.step())
        : place
            .buffer()
            .asMatrix(layout, place.offset(), shape.length(), shape.lines(), place.step());
  }

  /** A matrix as an option turns it. */
  public DeviceMatrix<ElementType> matrix(Role role, Role transposition) {
    return switch (call.option(transposition)) {
      case 'T' -> matrix(role).transposed();
      case 'C' -> matrix(role).adjoint();
      default -> matrix(role);
    };
  }

  /** The matrix a of {@code gbmv}, as its option turns it. */
  BandMatrix<ElementType> generalBand() {
    return switch (call.option(Role.TRANS_A)) {
      case 'T' -> band().transposed();
      case 'C' -> band().adjoint();
      default -> band();
    };
  }

  private BandMatrix<ElementType> band() {
    Place place = place(Role.A);
    Shape shape = place.operand().shape();
    // A row-major band is the transpose of the column-major one in the same memory.
    BandMatrix<ElementType> stored =
        place
            .buffer()
            .asBand(
                Layout.COLUMN_MAJOR,
                place.offset(),
                shape.length(),
                shape.lines(),
                shape.after(),
                shape.before(),
                place.step());
    return call.layout() == Layout.ROW_MAJOR ? stored.transposed() : stored;
  }

  boolean isBand() {
    return call.routine().parameter(Role.A).form() == Form.BAND;
  }

  /** The stored triangle of a square matrix, in any storage. */
  TriangularMatrix<ElementType> triangle(Role role) {
    Place place = place(role);
    return switch (place.operand().parameter().form()) {
      case BAND -> band().triangular(call.triangle());
      case PACKED ->
          place.buffer().asPacked(call.layout(), place.offset(), call.get(Role.N), call.triangle());
      default -> matrix(role).triangular(call.triangle());
    };
  }

  /** The matrix a of a triangular product or solve, as its options have it. */
  TriangularMatrix<ElementType> triangular() {
    TriangularMatrix<ElementType> stored =
        call.option(Role.DIAGONAL) == 'U' ? triangle(Role.A).unitDiagonal() : triangle(Role.A);
    return switch (call.option(Role.TRANS_A)) {
      case 'T' -> stored.transposed();
      case 'C' -> stored.adjoint();
      default -> stored;
    };
  }

  /** An n by k factor of a rank-k update, which conjugates in turning only if it is Hermitian. */
  DeviceMatrix<ElementType> rankFactor(Role role, boolean hermitian) {
    if (!call.transposes(Role.TRANS_A)) {
      return matrix(role);
    }
    return hermitian ? matrix(role).adjoint() : matrix(role).transposed();
  }
}
