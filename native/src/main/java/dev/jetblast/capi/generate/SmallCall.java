package dev.jetblast.capi.generate;

import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Symbol;
import dev.jetblast.capi.table.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The start of a BLAS function, which offers the call to the loops in {@code src/main/c/small}. */
final class SmallCall {
  private static final Set<Action> ONLY_IN_JAVA =
      Set.of(Action.ROTG, Action.ROTMG, Action.ROTM, Action.CABS1, Action.DSDOT, Action.SDSDOT);

  private SmallCall() {}

  /** Statements that return if the call was small, and is done. */
  static String attempt(Symbol symbol, Prototype prototype) {
    if (ONLY_IN_JAVA.contains(symbol.routine().action())) {
      return "";
    }
    List<String> fields = new ArrayList<>(List.of(".action = " + symbol.routine().action()));
    for (Parameter parameter : symbol.routine().parameters()) {
      addFields(symbol.api(), parameter, prototype.slots(), fields);
    }
    return "  small_call small = {%s};\n  if (jetblast_takes_small_calls() && jetblast_small_%s(&small)) %s\n"
        .formatted(
            String.join(", ", fields),
            symbol.type().name().toLowerCase(Locale.ROOT),
            ending(symbol));
  }

  private static void addFields(
      Api api, Parameter parameter, List<String> slots, List<String> fields) {
    Role role = parameter.role();
    String field = "." + role.name().toLowerCase(Locale.ROOT) + " = ";
    String value = slots.get(parameter.slot());
    switch (role.kind()) {
      case OPTION ->
          fields.add(
              api == Api.FORTRAN
                  ? field + "fortran_option(%s, \"%s\")".formatted(value, role.letters())
                  : field
                      + "cblas_option(%s, %s, \"%s\")"
                          .formatted(value, role.firstCode(), role.letters()));
      case SIZE, SIZE_OR_ZERO -> fields.add(field + value);
      case FACTOR ->
          fields.add(
              field + "{(const void *)%s, %s}".formatted(value, parameter.form() == Form.REAL));
      case MATRIX, VECTOR ->
          fields.add(
              field
                  + "{(void *)%s, %s, %s}"
                      .formatted(
                          value, slots.get(parameter.slot() + Parameter.STEP), parameter.form()));
      case CONTIGUOUS, OTHER -> {}
    }
  }

  private static String ending(Symbol symbol) {
    if (!symbol.routine().has(Role.RESULT)) {
      return "return;";
    }
    if (symbol.returnsByAddress()) {
      String real = symbol.type() == Type.C ? "float" : "double";
      return "{\n    *(%s _Complex *)result = small.result;\n    return;\n  }".formatted(real);
    }
    if (symbol.routine().action() != Action.AMAX) {
      return "return small.result;";
    }
    return symbol.api() == Api.FORTRAN
        ? "return small.position;"
        : "return small.position ? small.position - 1 : 0;";
  }
}
