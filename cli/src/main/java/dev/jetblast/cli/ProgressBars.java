package dev.jetblast.cli;

import java.io.Console;
import java.util.Optional;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Progress on standard error, drawn only on a terminal. */
final class ProgressBars {
  private ProgressBars() {}

  static ProgressBarBuilder of(String task, long steps) {
    ProgressBarBuilder bar =
        new ProgressBarBuilder()
            .setTaskName(task)
            .setInitialMax(steps)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(500);
    return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()
        ? bar
        : bar.setConsumer(new DelegatingProgressBarConsumer(_ -> {}, 80));
  }
}
