package dev.jetblast.internal.decomposition;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A row or a column of real or complex elements. */
record Line(Cells real, @Nullable Cells imaginary) {
  Element get(Index index) {
    return new Element(real.get(index), imaginary == null ? null : imaginary.get(index));
  }

  void set(Index index, Element value) {
    real.set(index, value.real());
    if (imaginary != null) {
      imaginary.set(index, value.imaginaryPart());
    }
  }

  /** Returns an action that stores the element, for {@link Writer#update}. */
  Runnable setting(Index index, Element value) {
    return () -> set(index, value);
  }

  void forEachPart(Consumer<Cells> action) {
    action.accept(real);
    if (imaginary != null) {
      action.accept(imaginary);
    }
  }
}
