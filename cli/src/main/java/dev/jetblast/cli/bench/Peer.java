package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.trial.Format;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Another BLAS, working on Jetblast's queue and buffers. All take their arguments in the order of
 * the reference BLAS, so a binding lists them once and this class converts them for each.
 *
 * @param context the handle of cuBLAS or cuSOLVER, or the address of CLBlast's queue
 */
record Peer(Kind kind, Library library, Blas blas, MemorySegment context) {
  private static final int CUBLAS_DISALLOW_REDUCED_PRECISION_REDUCTION = 16;

  /** The peers, and the files they come in. */
  enum Kind {
    CUBLAS(
        "cuBLAS",
        Backend.CUDA,
        "libcublas.so.13 libcublas.so.12 /usr/local/cuda/lib64/libcublas.so cublas64_13.dll cublas64_12.dll"),
    CUSOLVER(
        "cuSOLVER",
        Backend.CUDA,
        "libcusolver.so.12 libcusolver.so.11 /usr/local/cuda/lib64/libcusolver.so cusolver64_12.dll cusolver64_11.dll"),
    CLBLAST("CLBlast", Backend.OPENCL, "libclblast.so.1 clblast.dll libclblast.dylib"),
    OPENBLAS("OpenBLAS", Backend.CPU, "libopenblas.so.0 libopenblas.dll libopenblas.dylib"),
    MKL("MKL", Backend.CPU, "libmkl_rt.so mkl_rt.dll libmkl_rt.dylib");

    final String title;
    final Backend backend;
    private final String files;

    Kind(String title, Backend backend, String files) {
      this.title = title;
      this.backend = backend;
      this.files = files;
    }

    Optional<Library> load() {
      if (backend == Backend.CPU) {
        // Idle threads spin for about a millisecond, as Jetblast's do. By default they would still
        // be taking cores from the next contender.
        NativeLibrary.setVariable("OPENBLAS_THREAD_TIMEOUT", "21", false);
        NativeLibrary.setVariable("KMP_BLOCKTIME", "1", false);
      }
      return Library.load(files.split(" ", -1));
    }
  }

  /** An option, with its number in CBLAS and CLBlast, and in cuBLAS. */
  enum Flag {
    COLUMN_MAJOR(102, -1),
    NO_TRANSPOSE(111, 0),
    TRANSPOSE(112, 1),
    LOWER(122, 0),
    NON_UNIT(131, 0),
    LEFT(141, 0);

    private final int standard;
    private final int cublas;

    Flag(int standard, int cublas) {
      this.standard = standard;
      this.cublas = cublas;
    }
  }

  /** A size that is 64 bits wide in every peer. Other {@code Long} values are narrowed to suit. */
  record Wide(long value) {}

  /** A factor that is real in the complex routines too. */
  record Real(double value) {}

  /** A buffer from an element on. */
  record From(DeviceBuffer<?> buffer, long offset) {}

  static Peer open(Kind kind, Library library, Blas blas) {
    MemorySegment slot = Arena.ofAuto().allocate(JAVA_LONG);
    if (kind.backend != Backend.CUDA) {
      slot.set(JAVA_LONG, 0, kind == Kind.CLBLAST ? blas.queueHandle() : 0);
      return new Peer(kind, library, blas, slot);
    }
    boolean cublas = kind == Kind.CUBLAS;
    Drivers.makeContextCurrent(blas);
    library.call(cublas ? "cublasCreate_v2" : "cusolverDnCreate", slot);
    MemorySegment handle = MemorySegment.ofAddress(slot.get(JAVA_LONG, 0));
    library.call(cublas ? "cublasSetStream_v2" : "cusolverDnSetStream", handle, blas.queueHandle());
    if (cublas) {
      // By default it may add the parts of a split 16-bit product in 16 bits.
      library.call("cublasSetMathMode", handle, CUBLAS_DISALLOW_REDUCED_PRECISION_REDUCTION);
    }
    return new Peer(kind, library, blas, handle);
  }

  /** The symbol of a routine that is named without its type's letter. */
  String name(ElementType type, String routine) {
    String letter =
        switch (type.toString()) {
          case "F32" -> "S";
          case "F64" -> "D";
          case "C32" -> "C";
          case "C64" -> "Z";
          default -> throw new Library.RefusedException("no " + type);
        };
    boolean index = routine.equals("amax");
    return switch (kind) {
      case CUBLAS ->
          "cublas"
              + (index ? "I" + letter.toLowerCase(Locale.ROOT) : letter)
              + routine
              + (routine.contains("Batched") ? "" : "_v2");
      case CUSOLVER -> "cusolverDn" + letter + routine;
      case CLBLAST -> "CLBlast" + (index ? "i" : "") + letter + routine;
      case OPENBLAS, MKL ->
          throw new IllegalStateException("CblasBinding names the routines of " + kind);
    };
  }

  /** Binds a function by its whole name. A {@code Double} is a factor. */
  Runnable function(String name, ElementType type, Object... arguments) {
    return library.bind(name, true, convert(type, arguments));
  }

  List<Object> convert(ElementType type, Object... arguments) {
    List<Object> converted = new ArrayList<>();
    if (kind.backend == Backend.CUDA) {
      converted.add(context);
    }
    for (Object argument : arguments) {
      converted.addAll(
          switch (argument) {
            case Flag flag when kind.backend != Backend.CUDA -> List.of(flag.standard);
            case Flag flag -> flag.cublas < 0 ? List.of() : List.of(flag.cublas);
            case Long size when kind != Kind.CLBLAST -> List.of(Math.toIntExact(size));
            case Wide size -> List.of(size.value);
            case Double factor -> List.of(factor(type, factor));
            case Real real -> List.of(factor(Format.of(type).arithmeticType(), real.value));
            case DeviceBuffer<?> buffer -> buffer(buffer, 0);
            case From from -> buffer(from.buffer, from.offset);
            default -> List.of(argument);
          });
    }
    if (kind == Kind.CLBLAST) {
      converted.addAll(List.of(context, MemorySegment.NULL));
    }
    return converted;
  }

  private List<Object> buffer(DeviceBuffer<?> buffer, long offset) {
    long bytes = offset * buffer.type().bytes();
    return switch (kind) {
      case CUBLAS, CUSOLVER -> List.of(buffer.handle() + bytes);
      case CLBLAST -> List.of(buffer.handle(), offset);
      case OPENBLAS, MKL -> List.of(buffer.segment().address() + bytes);
    };
  }

  private Object factor(ElementType type, double value) {
    boolean isDouble = type == ElementType.F64 || type == ElementType.C64;
    if (kind != Kind.CUBLAS && !type.isComplex()) {
      return isDouble ? (Object) value : (Object) (float) value;
    }
    MemorySegment pair =
        isDouble
            ? Arena.ofAuto().allocateFrom(JAVA_DOUBLE, value, 0)
            : Arena.ofAuto().allocateFrom(JAVA_FLOAT, (float) value, 0);
    MemoryLayout part = isDouble ? JAVA_DOUBLE : JAVA_FLOAT;
    return kind == Kind.CLBLAST
        ? new Library.Struct(MemoryLayout.structLayout(part, part), pair)
        : pair;
  }
}
