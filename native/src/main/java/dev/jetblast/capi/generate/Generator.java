package dev.jetblast.capi.generate;

import dev.jetblast.capi.table.Api;
import dev.jetblast.capi.table.Symbol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Writes {@code jetblast.h} and {@code entries.c}. */
final class Generator {
  private Generator() {}

  /** Takes the header's template and the folder to write to. */
  static void main(String[] arguments) throws IOException {
    String header = Files.readString(Path.of(arguments[0]));
    StringBuilder entries = new StringBuilder("#include \"bridge.h\"\n");
    for (Api api : Api.values()) {
      StringBuilder declarations = new StringBuilder();
      for (Symbol symbol : Symbol.all(api)) {
        Prototype prototype = new Prototype(symbol);
        declarations.append(prototype.text()).append(";\n");
        entries.append(definition(symbol, prototype));
      }
      header = header.replace("@" + api + "@\n", declarations);
    }
    Path folder = Path.of(arguments[1]);
    Files.writeString(folder.resolve("jetblast.h"), header);
    Files.writeString(folder.resolve("entries.c"), entries);
  }

  private static String definition(Symbol symbol, Prototype prototype) {
    String statement =
        switch (symbol.api()) {
          case CLBLAST -> "return jetblast_call_clblast(call);";
          case CBLAS -> "jetblast_call_cblas(call, \"%s\");".formatted(symbol.name());
          case FORTRAN ->
              "jetblast_call_fortran(call, \"%-6s\");"
                  .formatted(symbol.baseName().toUpperCase(Locale.ROOT));
        };
    String body =
        "  const int64_t call[] = {%s};\n  %s\n"
            .formatted(String.join(", ", prototype.slots()), statement);
    if (symbol.api() != Api.CLBLAST && !prototype.returnType().equals("void")) {
      body = "  " + prototype.returnType() + " result = 0;\n" + body + "  return result;\n";
    }
    return "\n" + prototype.text() + " {\n" + body + "}\n";
  }
}
