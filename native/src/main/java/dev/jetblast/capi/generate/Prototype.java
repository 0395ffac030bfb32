package dev.jetblast.capi.generate;

import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Symbol;
import dev.jetblast.capi.table.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * The C or C++ parameters of one function, and the expressions that put them into a call's slots.
 */
final class Prototype {
  private static final int LINE_LENGTH = 100;

  private final Symbol symbol;
  private final Api api;
  private final List<String> declarations = new ArrayList<>();
  private final String[] slots;

  /** The name of a scalar's type. */
  private final Function<Type, String> element;

  private final boolean cpp;

  Prototype(Symbol symbol) {
    this(symbol, false, type -> elementInC(symbol.api(), type));
  }

  Prototype(Symbol symbol, boolean cpp, Function<Type, String> element) {
    this.symbol = symbol;
    this.cpp = cpp;
    this.element = element;
    api = symbol.api();
    slots = new String[symbol.routine().slots()];
    Arrays.fill(slots, "0");
    slots[0] = Integer.toString(symbol.code());
    symbol.routine().parameters().forEach(this::add);
    if (symbol.returnsByAddress()) {
      declarations.add("void *result");
    }
  }

  /** The function's declaration in C. */
  String text() {
    return wrapped(returnType() + " " + symbol.name(), declarations);
  }

  List<String> declarations() {
    return declarations;
  }

  /** A declaration, wrapped to the line length. */
  static String wrapped(String head, List<String> declarations) {
    StringBuilder text = new StringBuilder(head + "(");
    for (int index = 0; index < declarations.size(); index++) {
      String declaration = declarations.get(index);
      int column = text.length() - text.lastIndexOf("\n");
      if (index > 0) {
        text.append(column + declaration.length() + 3 > LINE_LENGTH ? ",\n    " : ", ");
      }
      text.append(declaration);
    }
    return text + (declarations.isEmpty() ? "void)" : ")");
  }

  /** The initialisers of the call's array. */
  List<String> slots() {
    return List.of(slots);
  }

  String returnType() {
    if (api == Api.CLBLAST) {
      return "CLBlastStatusCode";
    }
    if (!symbol.routine().has(Role.RESULT) || symbol.returnsByAddress()) {
      return "void";
    }
    Parameter result = symbol.routine().parameter(Role.RESULT);
    if (result.form() == Form.INDEX) {
      return api == Api.CBLAS ? "size_t" : "int";
    }
    Type type = result.type(symbol.type());
    return element.apply(type.real()) + (type.isComplex() ? " _Complex" : "");
  }

  private void add(Parameter parameter) {
    String name = parameter.role().name().toLowerCase(Locale.ROOT);
    int slot = parameter.slot();
    switch (parameter.role().kind()) {
      case OPTION -> option(parameter.role(), name, slot);
      case SIZE, SIZE_OR_ZERO -> integer(name, slot);
      case FACTOR -> factor(parameter, name);
      case MATRIX, VECTOR, CONTIGUOUS -> operand(parameter, name);
      case OTHER -> {
        if (cpp && parameter.role() == Role.TEMP_BYTES) {
          declare("size_t &", name, slot, "(intptr_t)&");
        } else if (api == Api.CLBLAST) {
          declare(otherType(parameter.role()), name, slot, "(intptr_t)");
        }
      }
    }
  }

  private void option(Role role, String name, int slot) {
    if (cpp) {
      declare(enumeration(role).substring("CLBlast".length()), name, slot, "(int64_t)");
    } else if (api != Api.FORTRAN) {
      declare(enumeration(role), name, slot, "");
    } else if (role == Role.LAYOUT) {
      slots[slot] = "'C'";
    } else {
      declare("const char *", name, slot, "*");
    }
  }

  private void integer(String name, int slot) {
    switch (api) {
      case CLBLAST -> declare("size_t", name, slot, "(int64_t)");
      case CBLAS -> declare("int", name, slot, "");
      case FORTRAN -> declare("const int *", name, slot, "*");
    }
  }

  /** A scalar input, which is passed by value where the convention allows. */
  private void factor(Parameter parameter, String name) {
    Type type = parameter.type(symbol.type());
    boolean listed = parameter.form() == Form.LISTED;
    if (listed || api == Api.FORTRAN || (api == Api.CBLAS && type.isComplex())) {
      declare(pointer(parameter), listed ? name + "s" : name, parameter.slot(), "(intptr_t)");
    } else {
      declare(element.apply(type), name, parameter.slot(), "(intptr_t)&");
    }
  }

  private void operand(Parameter parameter, String name) {
    int slot = parameter.slot();
    if (api == Api.CLBLAST) {
      if (parameter.form() != Form.UNBOUND) {
        declare("cl_mem", name, slot, "(intptr_t)");
      }
      if (parameter.form() == Form.LISTED) {
        declare("const size_t *", name + "_offsets", slot + Parameter.OFFSET, "(intptr_t)");
      } else {
        integer(name + "_offset", slot + Parameter.OFFSET);
      }
    } else if (parameter.role() == Role.RESULT) {
      slots[slot] = symbol.returnsByAddress() ? "(intptr_t)result" : "(intptr_t)&result";
    } else if (parameter.role() == Role.Y1) {
      factor(parameter, name);
    } else {
      declare(pointer(parameter), name, slot, "(intptr_t)");
    }
    if (parameter.hasStep()) {
      integer(
          name + (parameter.role().kind() == Role.Kind.VECTOR ? "_inc" : "_ld"),
          slot + Parameter.STEP);
    }
    if (parameter.form() == Form.STRIDED) {
      integer(name + "_stride", slot + Parameter.STRIDE);
    }
  }

  private void declare(String type, String name, int slot, String conversion) {
    declarations.add(type + (type.endsWith("*") || type.endsWith("&") ? "" : " ") + name);
    slots[slot] = conversion + name;
  }

  private String pointer(Parameter parameter) {
    return (parameter.written() ? "" : "const ")
        + element.apply(parameter.type(symbol.type()))
        + " *";
  }

  static String elementInC(Api api, Type type) {
    return switch (type) {
      case S -> "float";
      case D -> "double";
      case C -> api == Api.CLBLAST ? "cl_float2" : "void";
      case Z -> api == Api.CLBLAST ? "cl_double2" : "void";
      case H -> "cl_half";
    };
  }

  private String enumeration(Role role) {
    boolean clblast = api == Api.CLBLAST;
    return switch (role) {
      case LAYOUT -> clblast ? "CLBlastLayout" : "CBLAS_LAYOUT";
      case TRANS_A, TRANS_B -> clblast ? "CLBlastTranspose" : "CBLAS_TRANSPOSE";
      case TRIANGLE -> clblast ? "CLBlastTriangle" : "CBLAS_UPLO";
      case DIAGONAL -> clblast ? "CLBlastDiagonal" : "CBLAS_DIAG";
      case SIDE -> clblast ? "CLBlastSide" : "CBLAS_SIDE";
      case MODE -> "CLBlastKernelMode";
      default -> throw new IllegalArgumentException(role + " is not an option");
    };
  }

  private static String otherType(Role role) {
    return switch (role) {
      case QUEUE -> "cl_command_queue *";
      case EVENT -> "cl_event *";
      case TEMP_BUFFER -> "cl_mem";
      case TEMP_BYTES -> "size_t *";
      case DEVICE -> "cl_device_id";
      case KERNEL_NAME -> "const char *";
      case PRECISION -> "CLBlastPrecision";
      case PARAMETER_COUNT -> "size_t";
      case PARAMETER_NAMES -> "const char **";
      case PARAMETER_VALUES -> "const size_t *";
      default -> throw new IllegalArgumentException(role + " has no fixed type");
    };
  }
}
