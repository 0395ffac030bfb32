package dev.jetblast.cli;

import java.io.Console;
import java.util.Optional;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Progress on standard error, drawn seldom where that is a log. */
final class ProgressBars {
  private ProgressBars() {}

  static ProgressBarBuilder of(String task, long steps) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(steps)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()
                ? 500
                : 10_000);
  }
}
