package dev.jetblast.capi.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One exported function of {@code lapack.txt}. A call reaches Java as an array of slots: the code,
 * and then the address of each argument.
 *
 * @param code negative, unlike that of a {@link Symbol}
 * @param routine its name for real types, without their letter
 * @param baseName its name in LAPACK, such as {@code zungqr}
 * @param written those of the parameters that it may write
 */
public record LapackSymbol(
    int code,
    Type type,
    String routine,
    String baseName,
    List<String> parameters,
    List<String> written) {
  public static final List<LapackSymbol> ALL = readAll();

  private static List<LapackSymbol> readAll() {
    List<LapackSymbol> symbols = new ArrayList<>();
    for (List<String> row : TextTable.read(LapackSymbol.class, "lapack.txt")) {
      for (Type type : List.of(Type.S, Type.D, Type.C, Type.Z)) {
        symbols.add(read(-1 - symbols.size(), type, row));
      }
    }
    return List.copyOf(symbols);
  }

  private static LapackSymbol read(int code, Type type, List<String> row) {
    List<String> parameters = new ArrayList<>();
    List<String> written = new ArrayList<>(List.of("info"));
    for (String word : row.subList(2, row.size())) {
      String name = word.replace("*", "");
      if (type.isComplex() || !name.endsWith("rwork")) {
        parameters.add(name);
      }
      if (word.endsWith("*")) {
        written.add(name);
      }
    }
    parameters.add("info");
    String baseName =
        type.name().toLowerCase(Locale.ROOT).concat(row.get(type.isComplex() ? 1 : 0));
    return new LapackSymbol(code, type, row.getFirst(), baseName, parameters, written);
  }

  /** The function that a call's first slot names. */
  public static LapackSymbol of(long code) {
    return ALL.get((int) (-1 - code));
  }

  public String name() {
    return baseName + "_";
  }

  /** The C type that a parameter points to. */
  public String pointee(String parameter) {
    String real = type.real() == Type.S ? "float" : "double";
    return switch (parameter) {
      case "trans", "uplo", "side", "jobz", "jobu", "jobvt" -> "char";
      case "a", "b", "c", "u", "vt", "tau", "work" -> type.isComplex() ? "void" : real;
      case "s", "w", "rcond", "rwork" -> real;
      default -> "int";
    };
  }
}
