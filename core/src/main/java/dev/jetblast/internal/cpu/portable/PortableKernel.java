package dev.jetblast.internal.cpu.portable;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Storage;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A kernel with a hidden class for each combination of kinds of memory that it meets. The JIT keeps
 * one profile for all users of {@code MemorySegment}, and code that had to rely on it would slow
 * down as soon as any other code had used another kind.
 */
final class PortableKernel implements Kernel {
  /** How a class reaches an operand. */
  enum Access {
    NATIVE,
    /** As the float or double array behind the segment, whose bounds checks cost the least. */
    ARRAY,
    ANY_SEGMENT
  }

  /** The class of native segments, which has no public name. */
  static final Class<?> NATIVE_SEGMENT = MemorySegment.NULL.getClass();

  private record Variant(int signature, Kernel kernel) {}

  private final Code code;
  private final boolean fuses;
  private final Storage[] operands;
  private final Map<Integer, Variant> variants = new ConcurrentHashMap<>();

  /** Threads may race for it, since each checks the signature of what it has read. */
  private Variant latest = new Variant(-1, this);

  PortableKernel(Code code, boolean fuses) {
    this.code = code;
    this.fuses = fuses;
    operands = code.operands().toArray(new Storage[0]);
  }

  @Override
  public void run(
      MemorySegment a,
      MemorySegment b,
      MemorySegment c,
      MemorySegment d,
      MemorySegment e,
      long[] numbers) {
    int signature = bits(0, a) | bits(1, b) | bits(2, c) | bits(3, d) | bits(4, e);
    Variant variant = latest;
    if (variant.signature != signature) {
      variant = variants.computeIfAbsent(signature, this::define);
      latest = variant;
    }
    variant.kernel.run(a, b, c, d, e, numbers);
  }

  /** Two bits for each operand: none for native memory, 1 for an array, and 2 for any other. */
  private int bits(int operand, MemorySegment segment) {
    if (operand >= operands.length || segment.isNative()) {
      return 0;
    }
    Object base = segment.heapBase().orElse(segment);
    Storage storage = operands[operand];
    boolean fits =
        storage == Storage.F32
            ? base instanceof float[]
            : storage == Storage.F64 && base instanceof double[];
    return (fits && (segment.address() & (storage.bytes() - 1)) == 0 ? 1 : 2) << (2 * operand);
  }

  private Variant define(int signature) {
    Access[] accesses = new Access[operands.length];
    for (int operand = 0; operand < accesses.length; operand++) {
      accesses[operand] =
          switch ((signature >> (2 * operand)) & 3) {
            case 0 -> Access.NATIVE;
            case 1 -> Access.ARRAY;
            default -> Access.ANY_SEGMENT;
          };
    }
    return new Variant(signature, ClassWriter.define(code, accesses, fuses));
  }
}
