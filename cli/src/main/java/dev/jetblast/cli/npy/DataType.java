package dev.jetblast.cli.npy;

import dev.jetblast.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The NumPy types that Jetblast computes in, from the narrowest to the widest. */
public enum DataType {
  FLOAT16("f2", ElementType.F16),
  FLOAT32("f4", ElementType.F32),
  FLOAT64("f8", ElementType.F64),
  COMPLEX64("c8", ElementType.C32),
  COMPLEX128("c16", ElementType.C64);

  final String code;
  final int componentBytes;
  final int components;

  @SuppressWarnings("ImmutableEnumChecker") // An element type has no state that changes.
  public final ElementType element;

  DataType(String code, ElementType element) {
    this.code = code;
    this.element = element;
    components = element.isComplex() ? 2 : 1;
    componentBytes = element.bytes() / components;
  }

  public int bytes() {
    return componentBytes * components;
  }

  /** The narrowest type that holds the values of both. */
  public DataType promotedWith(DataType other) {
    for (DataType type : values()) {
      if (type.componentBytes >= Math.max(componentBytes, other.componentBytes)
          && type.components >= Math.max(components, other.components)) {
        return type;
      }
    }
    return COMPLEX128;
  }

  double load(MemorySegment data, long component, boolean swapped) {
    return switch (componentBytes) {
      case 2 -> {
        short bits = data.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, component);
        yield Float.float16ToFloat(swapped ? Short.reverseBytes(bits) : bits);
      }
      case 4 -> {
        int bits = data.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, component);
        yield Float.intBitsToFloat(swapped ? Integer.reverseBytes(bits) : bits);
      }
      default -> {
        long bits = data.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, component);
        yield Double.longBitsToDouble(swapped ? Long.reverseBytes(bits) : bits);
      }
    };
  }

  /** NumPy's mark for the host's byte order. */
  static char nativeOrderMark() {
    return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? '<' : '>';
  }
}
