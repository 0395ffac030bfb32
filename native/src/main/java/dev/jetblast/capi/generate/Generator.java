package dev.jetblast.capi.generate;

import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.LapackParameter;
import dev.jetblast.capi.table.LapackSymbol;
import dev.jetblast.capi.table.Symbol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes the headers and the entry points. */
final class Generator {
  private static final List<String> HEADERS =
      List.of("jetblast.h", "jetblast_lapack.h", "clblast_c.h", "clblast.h");

  private Generator() {}

  /** Takes the folder of the headers' templates, and the folder to write to. */
  static void main(String[] arguments) throws IOException {
    Path templates = Path.of(arguments[0]);
    Path folder = Path.of(arguments[1]);
    String enums = Files.readString(templates.resolve("clblast_enums.in"));
    Map<String, String> parts =
        Map.of(
            "@CBLAS@\n", declarations(Api.CBLAS),
            "@FORTRAN@\n", declarations(Api.FORTRAN),
            "@LAPACK@\n", join(LapackSymbol.ALL, symbol -> lapackPrototype(symbol) + ";\n"),
            "@CLBLAST_ENUMS@\n", enums,
            "@CLBLAST@\n", declarations(Api.CLBLAST),
            "@CPP_ENUMS@\n", CppApi.enumerations(enums),
            "@CPP@\n", CppApi.declarations());
    for (String name : HEADERS) {
      String header = Files.readString(templates.resolve(name + ".in"));
      for (Map.Entry<String, String> part : parts.entrySet()) {
        header = header.replace(part.getKey(), part.getValue());
      }
      Files.writeString(folder.resolve(name), header);
    }
    Files.writeString(
        folder.resolve("host_entries.c"),
        "#include \"bridge.h\"\n#include \"small/small.h\"\n"
            + join(Symbol.all(Api.CBLAS), Generator::blasDefinition)
            + join(Symbol.all(Api.FORTRAN), Generator::blasDefinition)
            + join(LapackSymbol.ALL, Generator::lapackDefinition));
    Files.writeString(
        folder.resolve("clblast_entries.c"),
        "#include \"bridge.h\"\n" + join(Symbol.all(Api.CLBLAST), Generator::clblastDefinition));
    Files.writeString(folder.resolve("clblast_entries.inc"), CppApi.definitions());
  }

  static <T> String join(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining());
  }

  private static String declarations(Api api) {
    return join(Symbol.all(api), symbol -> new Prototype(symbol).text() + ";\n");
  }

  private static String clblastDefinition(Symbol symbol) {
    Prototype prototype = new Prototype(symbol);
    return "\n%s {\n%s  return jetblast_call_clblast(call);\n}\n"
        .formatted(prototype.text(), slots(prototype.slots()));
  }

  private static String blasDefinition(Symbol symbol) {
    Prototype prototype = new Prototype(symbol);
    String call =
        symbol.api() == Api.CBLAS
            ? "  jetblast_call_cblas(call, \"%s\");\n".formatted(symbol.name())
            : callFortran(symbol.baseName());
    String body = slots(prototype.slots()) + call;
    if (!prototype.returnType().equals("void")) {
      body = "  " + prototype.returnType() + " result = 0;\n" + body + "  return result;\n";
    }
    return "\n" + prototype.text() + " {\n" + SmallCall.attempt(symbol, prototype) + body + "}\n";
  }

  private static String lapackPrototype(LapackSymbol symbol) {
    List<String> declarations = new ArrayList<>();
    for (LapackParameter parameter : symbol.parameters()) {
      String constant = symbol.written().contains(parameter) ? "" : "const ";
      declarations.add(constant + parameter.pointee(symbol.type()) + " *" + name(parameter));
    }
    return Prototype.wrapped("void " + symbol.name(), declarations);
  }

  private static String lapackDefinition(LapackSymbol symbol) {
    List<String> slots = new ArrayList<>(List.of(Integer.toString(symbol.code())));
    symbol.parameters().forEach(parameter -> slots.add("(intptr_t)" + name(parameter)));
    return "\n%s {\n%s%s}\n"
        .formatted(lapackPrototype(symbol), slots(slots), callFortran(symbol.baseName()));
  }

  private static String name(LapackParameter parameter) {
    return parameter.name().toLowerCase(Locale.ROOT);
  }

  static String slots(List<String> initialisers) {
    return "  const int64_t call[] = {%s};\n".formatted(String.join(", ", initialisers));
  }

  private static String callFortran(String baseName) {
    return "  jetblast_call_fortran(call, \"%-6s\");\n"
        .formatted(baseName.toUpperCase(Locale.ROOT));
  }
}
