package dev.jetblast.capi.generate;

import dev.jetblast.capi.clblast.ClblastCalls;
import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Symbol;
import dev.jetblast.capi.table.TextTable;
import dev.jetblast.capi.table.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** CLBlast's C++ API: a template for each routine, and a specialisation for each of its types. */
final class CppApi {
  private static final Pattern ENUMERATION =
      Pattern.compile("(?s)typedef enum CLBlast(\\w+)_ \\{(.*?)\\} \\w+;");

  /** Gemm is the one with a temporary buffer, and OverrideParameters takes a map. */
  private static final Set<String> WITHOUT_COUNTERPART = Set.of("?gemm", "OverrideParameters");

  private CppApi() {}

  /** Translates the enumerations of C: {@code CLBlastSideLeft} becomes {@code Side::kLeft}. */
  static String enumerations(String inC) {
    List<String> scoped = new ArrayList<>();
    for (var found = ENUMERATION.matcher(inC); found.find(); ) {
      String name = found.group(1);
      String constants = found.group(2).replaceAll("\\bCLBlast(" + name + ")?(?=[A-Z])", "k");
      String first = name.equals("Precision") ? "\n  kAny = -1," : "";
      scoped.add("enum class " + name + " {" + first + constants + "};\n");
    }
    return String.join("", scoped);
  }

  static String declarations() {
    Set<String> declarations = new LinkedHashSet<>();
    for (Symbol symbol : symbols()) {
      List<Type> types = templateArguments(symbol);
      List<String> names = List.of("T", "U").subList(0, types.size());
      Prototype prototype = new Prototype(symbol, true, type -> names.get(types.indexOf(type)));
      String template =
          types.isEmpty() ? "" : "template <typename " + String.join(", typename ", names) + ">\n";
      List<String> parameters =
          prototype.declarations().stream()
              .map(text -> text.replaceAll("\\b(event|temp_buffer)$", "$1 = nullptr"))
              .toList();
      declarations.add(
          template + Prototype.wrapped("StatusCode " + name(symbol), parameters) + ";\n");
    }
    return String.join("\n", declarations);
  }

  /** The specialisations, and the table of CLBlast's kernels. */
  static String definitions() {
    return Generator.join(symbols(), CppApi::definition)
        + "\nstatic const char *const kernels[] = {\n"
        + Generator.join(
            TextTable.read(ClblastCalls.class, "kernels.txt"),
            row -> "    \"" + String.join(" ", row) + "\",\n")
        + "};\n";
  }

  private static String definition(Symbol symbol) {
    Prototype prototype = new Prototype(symbol, true, CppApi::element);
    List<String> types = templateArguments(symbol).stream().map(CppApi::element).toList();
    String head =
        types.isEmpty()
            ? "StatusCode " + name(symbol)
            : "template <>\nStatusCode " + name(symbol) + "<" + String.join(", ", types) + ">";
    return "\n%s {\n%s  return StatusCode(jetblast_call_clblast(call));\n}\n"
        .formatted(
            Prototype.wrapped(head, prototype.declarations()), Generator.slots(prototype.slots()));
  }

  private static List<Symbol> symbols() {
    return Symbol.all(Api.CLBLAST).stream()
        .filter(symbol -> !WITHOUT_COUNTERPART.contains(symbol.routine().pattern()))
        .toList();
  }

  private static String name(Symbol symbol) {
    String name = symbol.routine().pattern().replaceAll("^i\\?|[?%]|WithTempBuffer", "");
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  /** The types of its factors, so that {@code Herk<float>} is complex; or else its own type. */
  private static List<Type> templateArguments(Symbol symbol) {
    List<Type> factors =
        symbol.routine().parameters().stream()
            .filter(parameter -> parameter.role().kind() == Role.Kind.FACTOR)
            .map(parameter -> parameter.type(symbol.type()))
            .distinct()
            .toList();
    boolean typed = symbol.routine().pattern().contains("?");
    return typed && factors.isEmpty() ? List.of(symbol.type()) : factors;
  }

  private static String element(Type type) {
    String real = Prototype.elementInC(Api.CLBLAST, type.real());
    return type.isComplex() ? "std::complex<" + real + ">" : real;
  }
}
