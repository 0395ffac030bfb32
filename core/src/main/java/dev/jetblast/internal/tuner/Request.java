package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.trial.Call;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a worker is asked to do, which travels as one line.
 *
 * @param timed whether to time the first call; if not, all are checked
 * @param kernel the {@link Tunable#name} whose configuration is set; empty to set none
 */
record Request(boolean timed, String kernel, String configuration, List<Call> calls) {
  static Request check(Call call) {
    return new Request(false, "", "", List.of(call));
  }

  static Request check(Tunable kernel, Record configuration, List<Call> calls) {
    return new Request(false, kernel.name(), Components.text(configuration), calls);
  }

  static Request time(Tunable kernel, Record configuration, Call call) {
    return new Request(true, kernel.name(), Components.text(configuration), List.of(call));
  }

  static Request parse(String line) {
    List<String> fields = List.of(line.split("\t", -1));
    return new Request(
        Boolean.parseBoolean(fields.get(0)),
        fields.get(1),
        fields.get(2),
        fields.stream().skip(3).map(Call::parse).toList());
  }

  String line() {
    return Stream.concat(Stream.of(timed, kernel, configuration), calls.stream())
        .map(Object::toString)
        .collect(Collectors.joining("\t"));
  }
}
