package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.Folders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;

/**
 * Shares a budget among the searches of several kernels. Each gets its first rounds before any gets
 * later ones, since the first candidates gain the most. A round compiles and checks on all workers
 * and then times on one, so that compiling disturbs no timing.
 */
public final class Search {
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(15);

  private final ProcessPool pool;
  private final Journal journal;
  private final List<KernelSearch> searches;
  private final int candidatesPerRound;

  Search(Target target, List<Task> tasks, ProcessPool pool, Path journalFile) {
    this.pool = pool;
    journal = new Journal(journalFile);
    searches = tasks.stream().map(task -> new KernelSearch(task, target, pool, journal)).toList();
    candidatesPerRound = Math.clamp(pool.size(), 4, 7);
  }

  /**
   * Searches until all is tried, the budget is spent or the thread is interrupted, whose flag then
   * stays set.
   *
   * @param listener gets all searches, and the one whose turn it is
   * @throws IllegalStateException if no worker process can be started
   */
  public static List<KernelSearch> run(
      Target target,
      List<Task> tasks,
      Duration budget,
      BiConsumer<List<KernelSearch>, KernelSearch> listener) {
    Path journal = Folders.USER.cache().resolve(target.tuning().file().getFileName() + ".journal");
    try (ProcessPool pool =
        ProcessPool.on(target.device, Integer.MAX_VALUE, budget, LEAST_TIMEOUT)) {
      return new Search(target, tasks, pool, journal).run(listener);
    }
  }

  List<KernelSearch> run(BiConsumer<List<KernelSearch>, KernelSearch> listener) {
    List<KernelSearch> open = new ArrayList<>(searches);
    List<String> keys = searches.stream().map(search -> search.key).toList();
    // If an earlier run has finished all of these, asking again means starting afresh.
    if (searches.stream().allMatch(KernelSearch::isSettled)) {
      journal.forget(keys);
    }
    try {
      open.removeIf(KernelSearch::endIfSettled);
      while (!open.isEmpty()) {
        open.sort(Comparator.comparingInt(this::priority).thenComparingInt(searches::indexOf));
        open.removeAll(round(open, listener).stream().filter(KernelSearch::endIfSettled).toList());
      }
      journal.forget(keys);
    } catch (TimeoutException spent) {
      // Each gain is in the profile already, and each rejection in the journal.
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
    return searches;
  }

  private int priority(KernelSearch search) {
    return search.task.rank() + journal.settled(search.key) / candidatesPerRound;
  }

  /** Takes enough searches to keep every worker busy, and returns them. */
  private List<KernelSearch> round(
      List<KernelSearch> open, BiConsumer<List<KernelSearch>, KernelSearch> listener)
      throws InterruptedException, TimeoutException {
    Map<KernelSearch, List<Record>> candidates = new LinkedHashMap<>();
    List<Request> checks = new ArrayList<>();
    for (int next = 0; next < open.size() && checks.size() < 2 * pool.size(); next++) {
      KernelSearch search = open.get(next);
      List<Record> some = search.candidates(candidatesPerRound);
      candidates.put(search, some);
      some.forEach(candidate -> checks.add(search.check(candidate)));
    }
    listener.accept(searches, open.getFirst());
    List<Reply> replies = pool.askAll(checks);
    int done = 0;
    for (Map.Entry<KernelSearch, List<Record>> some : candidates.entrySet()) {
      listener.accept(searches, some.getKey());
      some.getKey().judge(some.getValue(), replies.subList(done, done + some.getValue().size()));
      done += some.getValue().size();
    }
    return List.copyOf(candidates.keySet());
  }
}
