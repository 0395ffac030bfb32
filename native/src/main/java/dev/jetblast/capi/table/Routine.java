package dev.jetblast.capi.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One row of {@code routines.txt}. */
public final class Routine {
  public static final List<Routine> ALL = readAll();

  private final int number;
  private final String pattern;
  private final String clblastTypes;
  private final String blasTypes;
  private final Action action;
  private final List<Parameter> parameters = new ArrayList<>();
  private final Map<Role, Parameter> byRole = new EnumMap<>(Role.class);
  private final List<Parameter> operands = new ArrayList<>();
  private int slots = 1;

  private Routine(int number, List<String> row) {
    this.number = number;
    pattern = row.get(0);
    clblastTypes = row.get(1);
    blasTypes = row.get(2);
    action = Action.valueOf(row.get(3).toUpperCase(Locale.ROOT));
    for (String word : row.subList(4, row.size())) {
      String[] parts = word.replace("*", "").toUpperCase(Locale.ROOT).split(":", -1);
      add(
          Role.valueOf(parts[0]),
          parts.length > 1 ? Form.valueOf(parts[1]) : Form.PLAIN,
          word.endsWith("*"));
    }
    for (Parameter parameter : byRole.values()) {
      if (parameter.role().kind().isOperand()) {
        operands.add(parameter);
      }
    }
    if (!operands.isEmpty() && !has(Role.QUEUE)) {
      add(Role.QUEUE, Form.PLAIN, false);
      add(Role.EVENT, Form.PLAIN, false);
    }
  }

  private void add(Role role, Form form, boolean written) {
    Parameter parameter = new Parameter(role, form, written, slots);
    parameters.add(parameter);
    byRole.put(role, parameter);
    slots += parameter.slots();
  }

  private static List<Routine> readAll() {
    List<Routine> routines = new ArrayList<>();
    for (List<String> row : TextTable.read(Routine.class, "routines.txt")) {
      routines.add(new Routine(routines.size(), row));
    }
    return Collections.unmodifiableList(routines);
  }

  int number() {
    return number;
  }

  /** Its name in the table. */
  public String pattern() {
    return pattern;
  }

  public boolean exists(Api api, Type type) {
    return (api == Api.CLBLAST ? clblastTypes : blasTypes).contains(type.name());
  }

  public Action action() {
    return action;
  }

  /** All parameters, in the order of the C functions. */
  public List<Parameter> parameters() {
    return parameters;
  }

  /** The parameters that are memory, in the order of their roles. */
  public List<Parameter> operands() {
    return operands;
  }

  public boolean has(Role role) {
    return byRole.containsKey(role);
  }

  public Parameter parameter(Role role) {
    Parameter parameter = byRole.get(role);
    if (parameter == null) {
      throw new IllegalStateException(pattern + " has no " + role);
    }
    return parameter;
  }

  /** The length of a call's array. */
  public int slots() {
    return slots;
  }
}
