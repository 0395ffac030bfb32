package dev.jetblast.internal.tuner;

import java.util.List;
import java.util.concurrent.TimeoutException;

/** Runs checks and timings. Each method throws TimeoutException once the budget is spent. */
interface WorkerPool extends AutoCloseable {
  /** How many requests can run at once. */
  int size();

  /**
   * Runs a request alone, and always on the same worker, so that timings compare.
   *
   * @param trusted whether it is for the configuration in use, which gets a longer timeout
   */
  Reply ask(Request request, boolean trusted) throws InterruptedException, TimeoutException;

  /** Runs requests side by side, and returns their replies in the same order. */
  List<Reply> askAll(List<Request> requests) throws InterruptedException, TimeoutException;

  @Override
  void close();
}
