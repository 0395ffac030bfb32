package dev.jetblast.capi.table;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One exported function of {@code lapack.txt}. A call reaches Java as an array of slots: the code,
 * and then the address of each argument.
 *
 * @param code negative, unlike that of a {@link Symbol}
 * @param routine its name for real types, without their letter
 * @param baseName its name in LAPACK, such as {@code zungqr}
 * @param slots the slot of each parameter, which is its position from 1
 * @param written the parameters that it may write
 */
public record LapackSymbol(
    int code,
    Type type,
    String routine,
    String baseName,
    Map<LapackParameter, Integer> slots,
    List<LapackParameter> written) {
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
    Map<LapackParameter, Integer> slots = new EnumMap<>(LapackParameter.class);
    List<LapackParameter> written = new ArrayList<>(List.of(LapackParameter.INFO));
    for (String word : row.subList(2, row.size())) {
      var parameter = LapackParameter.valueOf(word.replace("*", "").toUpperCase(Locale.ROOT));
      if (type.isComplex() || !word.contains("rwork")) {
        slots.put(parameter, slots.size() + 1);
      }
      if (word.endsWith("*")) {
        written.add(parameter);
      }
    }
    slots.put(LapackParameter.INFO, slots.size() + 1);
    String baseName =
        type.name().toLowerCase(Locale.ROOT).concat(row.get(type.isComplex() ? 1 : 0));
    return new LapackSymbol(code, type, row.getFirst(), baseName, slots, written);
  }

  /** The function that a call's first slot names. */
  public static LapackSymbol of(long code) {
    return ALL.get((int) (-1 - code));
  }

  public List<LapackParameter> parameters() {
    return slots.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  public String name() {
    return baseName + "_";
  }
}
