package dev.jetblast.compatibility;

import dev.jetblast.cli.Main;
import dev.jetblast.internal.trial.Routine;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The commands, their flags, and the names that those take. */
final class Commands {
  private Commands() {}

  static List<String> lines() {
    List<String> lines = new ArrayList<>();
    add(new CommandLine(new Main()).getCommandSpec(), lines);
    Routine.ALL.forEach(routine -> lines.add("routine " + routine.name()));
    return lines;
  }

  /** What is required stands on the command's own line, since to require more is a break too. */
  private static void add(CommandSpec command, List<String> lines) {
    String name = command.qualifiedName();
    StringBuilder shortest = new StringBuilder(name);
    for (ArgSpec argument : command.args()) {
      String value = argument.arity().max() == 0 ? "" : " " + argument.paramLabel();
      List<String> forms =
          argument instanceof OptionSpec option
              ? List.of(option.names()).stream().map(flag -> " " + flag + value).toList()
              : List.of(value);
      shortest.append(argument.required() ? forms.getFirst() : "");
      for (String form : forms) {
        lines.add(name + ":" + form + (argument.isMultiValue() ? ",..." : ""));
        if (argument.completionCandidates() != null) {
          argument.completionCandidates().forEach(one -> lines.add(name + ":" + form + "=" + one));
        }
      }
    }
    lines.add(shortest.toString());
    command.subcommands().values().forEach(one -> add(one.getCommandSpec(), lines));
  }
}
