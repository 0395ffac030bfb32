package dev.jetblast;

import dev.jetblast.internal.operation.Precision;
import java.util.List;

/**
 * The type of a buffer's elements. Each has a class of its own, which serves as the type argument
 * of buffers and views, so that mixing types by accident does not compile. Later releases may add
 * types.
 */
// It is not sealed, because a new type would then break users' exhaustive switches.
// Initialisation cannot deadlock: only this class makes the subclasses, which have no static state.
// Each constant has its class's name, so that F32 reads the same as a value and as a type.
@SuppressWarnings({"ClassInitializationDeadlock", "VariableNameSameAsType"})
public abstract class ElementType {
  /** IEEE half precision. */
  public static final F16 F16 = new F16();

  /** Bfloat16. */
  public static final BF16 BF16 = new BF16();

  /** Single precision. */
  public static final F32 F32 = new F32();

  /** Double precision. */
  public static final F64 F64 = new F64();

  /** Complex single precision. */
  public static final C32 C32 = new C32();

  /** Complex double precision. */
  public static final C64 C64 = new C64();

  final Precision precision;

  ElementType(Precision precision) {
    this.precision = precision;
  }

  /** {@return all element types} */
  public static List<ElementType> all() {
    return List.of(F16, BF16, F32, F64, C32, C64);
  }

  /** {@return the size of one element in bytes} */
  public int bytes() {
    return precision.bytes();
  }

  /** {@return whether an element has a real and an imaginary part} */
  public boolean isComplex() {
    return precision.isComplex();
  }

  /** {@return the name, such as {@code F32}} */
  @Override
  public String toString() {
    return precision.name();
  }
}
