package dev.jetblast.capi.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One exported function. */
public record Symbol(Api api, Routine routine, Type type) {
  private static final Api[] APIS = Api.values();
  private static final Type[] TYPES = Type.values();

  public static List<Symbol> all(Api api) {
    List<Symbol> symbols = new ArrayList<>();
    for (Routine routine : Routine.ALL) {
      for (Type type : TYPES) {
        if (routine.exists(api, type)) {
          symbols.add(new Symbol(api, routine, type));
        }
      }
    }
    return symbols;
  }

  /** The function that a call's first slot names. */
  public static Symbol of(int code) {
    return new Symbol(
        APIS[code % APIS.length],
        Routine.ALL.get(code / APIS.length / TYPES.length),
        TYPES[code / APIS.length % TYPES.length]);
  }

  // The C code and this class come from one build, so the order of the constants cannot drift.
  @SuppressWarnings("EnumOrdinal")
  public int code() {
    return (routine.number() * TYPES.length + type.ordinal()) * APIS.length + api.ordinal();
  }

  public String name() {
    return switch (api) {
      case CLBLAST -> {
        String name = baseName();
        int letter = routine.pattern().startsWith("i?") ? 1 : 0;
        yield "CLBlast"
            + name.substring(0, letter)
            + Character.toUpperCase(name.charAt(letter))
            + name.substring(letter + 1);
      }
      case CBLAS -> "cblas_" + baseName() + (returnsByAddress() ? "_sub" : "");
      case FORTRAN -> baseName() + "_";
    };
  }

  /** The name in BLAS, such as {@code dznrm2}. */
  public String baseName() {
    return routine
        .pattern()
        .replace("?", type.name().toLowerCase(Locale.ROOT))
        .replace("%", type.isComplex() ? type.real().name().toLowerCase(Locale.ROOT) : "");
  }

  /** Whether the result goes to a last parameter, as in the complex dot products of CBLAS. */
  public boolean returnsByAddress() {
    return api == Api.CBLAS
        && type.isComplex()
        && routine.has(Role.RESULT)
        && routine.parameter(Role.RESULT).form() == Form.PLAIN;
  }
}
