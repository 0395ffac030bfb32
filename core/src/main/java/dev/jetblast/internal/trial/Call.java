package dev.jetblast.internal.trial;

import dev.jetblast.ElementType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A routine with its type, sizes and layout. Sizes that the routine lacks are 1. */
public record Call(
    Routine routine, ElementType type, long m, long n, long k, long batch, Set<Form> forms) {

  /** Departures from compact, column-major operands and an output that is overwritten. */
  public enum Form {
    ROW_MAJOR,
    A_TRANSPOSED,
    B_TRANSPOSED,
    /** Beta is not zero. */
    ADDING,
    /** Leading dimensions and batch strides are padded, without changing their alignment. */
    PADDED,
    /** Batches are given by offsets. */
    LISTED
  }

  public Call {
    n = routine.sizes().contains("n") ? n : 1;
    k = routine.sizes().contains("k") ? k : 1;
    batch = routine.sizes().contains("b") ? batch : 1;
  }

  public Call(
      Routine routine, ElementType type, long m, long n, long k, long batch, Form... forms) {
    this(routine, type, m, n, k, batch, Set.of(forms));
  }

  public boolean has(Form form) {
    return forms.contains(form);
  }

  public Call with(Form form, boolean present) {
    Set<Form> changed = EnumSet.of(form);
    changed.addAll(forms);
    changed.removeIf(other -> other == form && !present);
    return new Call(routine, type, m, n, k, batch, changed);
  }

  /** Reads what {@link #toString} wrote. */
  public static Call parse(String text) {
    List<String> words = List.of(text.split(" ", -1));
    Routine routine = Routine.named(words.get(0));
    List<String> given = List.of(words.get(2).split("x", -1));
    long[] sizes = {1, 1, 1, 1};
    for (int index = 0; index < Math.min(given.size(), routine.sizes().length()); index++) {
      sizes["mnkb".indexOf(routine.sizes().charAt(index))] = Long.parseLong(given.get(index));
    }
    var types = ElementType.all().stream().filter(type -> words.contains(type.toString()));
    Form[] forms =
        Arrays.stream(Form.values())
            .filter(form -> words.contains(word(form)))
            .toArray(Form[]::new);
    return new Call(
        routine, types.findAny().orElseThrow(), sizes[0], sizes[1], sizes[2], sizes[3], forms);
  }

  private static String word(Form form) {
    return form.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** As in {@code gemm F32 16x16x16x1000 row-major}. */
  @Override
  public String toString() {
    long[] all = {m, n, k, batch};
    String sizes =
        IntStream.range(0, batch > 1 ? 4 : 3)
            .filter(index -> routine.sizes().indexOf("mnkb".charAt(index)) >= 0)
            .mapToObj(index -> String.valueOf(all[index]))
            .collect(Collectors.joining("x"));
    return forms.stream()
        .sorted()
        .map(form -> " " + word(form))
        .collect(Collectors.joining("", routine.name() + " " + type + " " + sizes, ""));
  }
}
