package dev.jetblast.internal.tuner;

import java.util.List;
import java.util.concurrent.TimeoutException;

/** Whoever carries out requests. Each method throws when the budget is spent. */
interface Crew extends AutoCloseable {
  /** How many requests can run at once. */
  int size();

  /**
   * Runs a request while nothing else does, always in the same place.
   *
   * @param trusted whether it is for the choice in use, which is likelier to be slow than to hang
   */
  Reply ask(Request request, boolean trusted) throws InterruptedException, TimeoutException;

  /** Runs requests side by side, and returns their replies in the same order. */
  List<Reply> askAll(List<Request> requests) throws InterruptedException, TimeoutException;

  @Override
  void close();
}
