package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Vec;
import org.jspecify.annotations.Nullable;

/**
 * A sum of products in a kernel, lane by lane. For complex elements it keeps the products of like
 * parts and of unlike parts apart, so that signs and conjugates are applied once, at the end.
 */
public record Dot(Vec like, @Nullable Vec unlike) {
  public Dot(Code code) {
    this(code.zero(), code.isComplex() ? code.zero() : null);
  }

  /** A vector with its real and imaginary parts exchanged, which {@link #add} needs too. */
  public static Vec swapped(Vec y) {
    return y.code().isComplex() ? y.exchanged(1) : y;
  }

  public void add(Vec x, Vec y, Vec swappedY) {
    like.addProduct(x, y);
    if (unlike != null) {
      unlike.addProduct(x, swappedY);
    }
  }

  /** A vector whose elements add up to the dot product. */
  public Vec terms(boolean conjugateX, boolean conjugateY) {
    if (unlike == null) {
      return like;
    }
    Code code = like.code();
    Vec real = like.times(code.constant(1, conjugateX == conjugateY ? -1 : 1));
    Vec imaginary = unlike.times(code.constant(conjugateY ? -1 : 1, conjugateX ? -1 : 1));
    return Elements.pairSums(real, imaginary, 1);
  }
}
