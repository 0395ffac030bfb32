package dev.jetblast.internal.store;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** The components of variants and configurations, as profiles spell them. */
public final class Components {
  private Components() {}

  /**
   * Names and values, in the record's order. Those of a record within it are listed in its place,
   * as {@code a.width} if there are several of that type.
   */
  public static Map<String, String> of(Record record) {
    Map<String, String> all = new LinkedHashMap<>();
    for (Map.Entry<String, Object> component : values(record).entrySet()) {
      all.put(component.getKey(), component.getValue().toString());
    }
    return Collections.unmodifiableMap(all);
  }

  /** As {@link #of}, with the values themselves in place of their text. */
  public static Map<String, Object> values(Record record) {
    Map<String, Object> all = new LinkedHashMap<>();
    add(all, "", record);
    return all;
  }

  private static void add(Map<String, Object> all, String prefix, Record record) {
    RecordComponent[] components = record.getClass().getRecordComponents();
    for (RecordComponent component : components) {
      String name = prefix.concat(component.getName());
      Object value = value(component, record);
      if (value instanceof Record inner) {
        add(all, isOneOfSeveral(component, components) ? name.concat(".") : prefix, inner);
      } else {
        all.put(name, value);
      }
    }
  }

  private static boolean isOneOfSeveral(RecordComponent component, RecordComponent[] all) {
    for (RecordComponent other : all) {
      if (other.getType() == component.getType() && !other.getName().equals(component.getName())) {
        return true;
      }
    }
    return false;
  }

  private static Object value(RecordComponent component, Record record) {
    try {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(record);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError(component.toString(), impossible);
    }
  }

  /** Whether the first map is a subset of the second. */
  public static boolean include(Map<String, String> all, Map<String, String> some) {
    return all.entrySet().containsAll(some.entrySet());
  }

  /** Words of the form {@code name=value}. */
  public static String text(Map<String, String> values) {
    StringJoiner text = new StringJoiner(" ");
    values.forEach((name, value) -> text.add(name + "=" + value));
    return text.toString();
  }

  public static String text(Record record) {
    return text(of(record));
  }
}
