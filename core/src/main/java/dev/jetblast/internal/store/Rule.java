package dev.jetblast.internal.store;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringTokenizer;

/**
 * One line of a profile: a family's variants that meet the conditions take the first legal
 * configuration that has the parameters.
 */
record Rule(String family, Map<String, String> conditions, Map<String, String> parameters) {
  private static final String ARROW = "->";

  /**
   * Reads a line that has no comment and is not blank.
   *
   * @throws IllegalArgumentException if it is not a rule
   */
  static Rule parse(String line) {
    StringTokenizer words = new StringTokenizer(line);
    Rule rule = new Rule(words.nextToken(), new LinkedHashMap<>(), new LinkedHashMap<>());
    boolean pastArrow = false;
    while (words.hasMoreTokens()) {
      String word = words.nextToken();
      int sign = word.indexOf('=');
      Map<String, String> side = pastArrow ? rule.parameters : rule.conditions;
      if (!pastArrow && word.equals(ARROW)) {
        pastArrow = true;
      } else if (sign < 1 || sign == word.length() - 1) {
        throw new IllegalArgumentException("a word is not of the form name=value");
      } else if (side.put(word.substring(0, sign), word.substring(sign + 1)) != null) {
        throw new IllegalArgumentException(word.substring(0, sign) + " is given twice");
      }
    }
    if (rule.parameters.isEmpty()) {
      throw new IllegalArgumentException("no parameters follow " + ARROW);
    }
    return rule;
  }

  /** This rule in today's spelling. */
  Rule migrated() {
    return new Rule(
        family, Migrations.apply(family, conditions), Migrations.apply(family, parameters));
  }

  String text() {
    return String.join(
        " ", family, Components.text(conditions), ARROW, Components.text(parameters));
  }
}
