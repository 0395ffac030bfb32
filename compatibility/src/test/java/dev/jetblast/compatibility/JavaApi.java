package dev.jetblast.compatibility;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import dev.jetblast.Blas;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.ToolProvider;

/**
 * The exported types as a user's compiler sees them. What a type inherits from a hidden class
 * counts as its own, so methods may move between those.
 */
final class JavaApi {
  /** Every object has these, so to drop an override breaks no caller. */
  private static final Set<String> UNIVERSAL = Set.of("equals", "hashCode", "toString");

  private final Elements elements;
  private final Types types;
  private final List<String> lines = new ArrayList<>();

  private JavaApi() {
    List<String> options = List.of("-proc:none", "-cp", System.getProperty("java.class.path"));
    JavacTask compiler =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, null);
    elements = compiler.getElements();
    types = compiler.getTypes();
  }

  static List<String> lines() throws URISyntaxException {
    Path core = Path.of(Blas.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ModuleDescriptor module = ModuleFinder.of(core).find("dev.jetblast").orElseThrow().descriptor();
    JavaApi api = new JavaApi();
    Stream.concat(
            module.exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source),
            Stream.of("dev.jetblast.netlib", "dev.jetblast.spark"))
        .flatMap(name -> api.elements.getPackageElement(name).getEnclosedElements().stream())
        .filter(JavaApi::isVisible)
        .forEach(type -> api.addType((TypeElement) type));
    return api.lines;
  }

  private static boolean isVisible(Element element) {
    return element.getModifiers().contains(Modifier.PUBLIC)
        || element.getModifiers().contains(Modifier.PROTECTED);
  }

  /** Users' patterns spell out a record's components and a sealed type's cases, all of them. */
  private void addType(TypeElement type) {
    add(
        type,
        type.getKind().name().toLowerCase(Locale.ROOT)
            + parameters(type.getTypeParameters())
            + list(" of ", type.getRecordComponents().stream(), "")
            + list(" permits ", type.getPermittedSubclasses().stream(), ""));
    addSupertypes(type, type.asType());
    for (Element member : elements.getAllMembers(type)) {
      if (isVisible(member)
          && member.getEnclosingElement().toString().startsWith("dev.jetblast")
          && !UNIVERSAL.contains(member.getSimpleName().toString())) {
        addMember(type, member);
      }
    }
  }

  private void addSupertypes(TypeElement type, TypeMirror below) {
    for (TypeMirror above : types.directSupertypes(below)) {
      if (!isImplied(above)) {
        if (isVisible(types.asElement(above))) {
          add(type, "is " + above);
        }
        addSupertypes(type, above);
      }
    }
  }

  private static boolean isImplied(TypeMirror supertype) {
    return supertype.toString().matches("java\\.lang\\.(Object|Record|Enum<.*)");
  }

  private void addMember(TypeElement type, Element member) {
    String suffix = member.getModifiers().contains(Modifier.STATIC) ? " static" : "";
    switch (member) {
      case TypeElement nested -> addType(nested);
      case ExecutableElement method ->
          add(
              type,
              method.toString().replaceFirst("^<.*?>", "")
                  + (method.getKind() == ElementKind.METHOD ? " -> " + method.getReturnType() : "")
                  + list(" where ", method.getTypeParameters().stream().map(JavaApi::bounded), "")
                  + list(" throws ", method.getThrownTypes().stream(), "")
                  + suffix);
      default -> add(type, member + " -> " + member.asType() + suffix);
    }
  }

  private static String parameters(List<? extends TypeParameterElement> parameters) {
    return list("<", parameters.stream().map(JavaApi::bounded), ">");
  }

  private static String bounded(TypeParameterElement parameter) {
    return parameter + list(" extends ", parameter.getBounds().stream(), "");
  }

  private static String list(String before, Stream<?> items, String after) {
    String all = items.map(Object::toString).collect(joining(", "));
    return all.isEmpty() ? "" : before + all + after;
  }

  private void add(TypeElement type, String fact) {
    lines.add((type + ": " + fact).replaceAll("dev\\.jetblast\\.|java\\.lang\\.(?=[A-Z])", ""));
  }
}
