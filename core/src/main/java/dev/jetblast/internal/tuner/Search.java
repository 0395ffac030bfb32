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
 * Shares a budget among contests. It goes wide before it goes deep, since a kernel's first
 * candidates gain the most. A round compiles and checks on all workers and then times on one, so
 * that compiling disturbs no timing.
 */
public final class Search {
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(15);

  private final Crew crew;
  private final Journal journal;
  private final List<Contest> contests;
  private final int entrantsPerRound;

  Search(Target target, List<Task> tasks, Crew crew, Path journalFile) {
    this.crew = crew;
    journal = new Journal(journalFile);
    contests = tasks.stream().map(task -> new Contest(task, target, crew, journal)).toList();
    entrantsPerRound = Math.clamp(crew.size(), 4, 7);
  }

  /**
   * Searches until all is tried, the budget is spent or the thread is interrupted, whose flag then
   * stays set.
   *
   * @param listener gets all contests, and the one whose turn it is
   * @throws IllegalStateException if no worker process can be started
   */
  public static List<Contest> run(
      Target target,
      List<Task> tasks,
      Duration budget,
      BiConsumer<List<Contest>, Contest> listener) {
    Path journal = Folders.USER.cache().resolve(target.tuning().file().getFileName() + ".journal");
    try (Crew crew = Workers.on(target.device, Integer.MAX_VALUE, budget, LEAST_PATIENCE)) {
      return new Search(target, tasks, crew, journal).run(listener);
    }
  }

  List<Contest> run(BiConsumer<List<Contest>, Contest> listener) {
    List<Contest> open = new ArrayList<>(contests);
    List<String> keys = contests.stream().map(contest -> contest.key).toList();
    // A wider search may have ended all of these, and whoever asks again wants them tried again.
    if (contests.stream().allMatch(Contest::isSettled)) {
      journal.forget(keys);
    }
    try {
      open.removeIf(Contest::endIfSettled);
      while (!open.isEmpty()) {
        open.sort(Comparator.comparingInt(this::turn).thenComparingInt(contests::indexOf));
        open.removeAll(round(open, listener).stream().filter(Contest::endIfSettled).toList());
      }
      journal.forget(keys);
    } catch (TimeoutException spent) {
      // Each win is in the profile already, and each loss in the journal.
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
    return contests;
  }

  private int turn(Contest contest) {
    return contest.task.rank() + journal.settled(contest.key) / entrantsPerRound;
  }

  /** Takes enough contests to keep every worker busy, and returns them. */
  private List<Contest> round(List<Contest> open, BiConsumer<List<Contest>, Contest> listener)
      throws InterruptedException, TimeoutException {
    Map<Contest, List<Record>> entrants = new LinkedHashMap<>();
    List<Request> checks = new ArrayList<>();
    for (int next = 0; next < open.size() && checks.size() < 2 * crew.size(); next++) {
      Contest contest = open.get(next);
      List<Record> some = contest.entrants(entrantsPerRound);
      entrants.put(contest, some);
      some.forEach(entrant -> checks.add(contest.check(entrant)));
    }
    listener.accept(contests, open.getFirst());
    List<Reply> verdicts = crew.askAll(checks);
    int done = 0;
    for (Map.Entry<Contest, List<Record>> some : entrants.entrySet()) {
      listener.accept(contests, some.getKey());
      some.getKey().judge(some.getValue(), verdicts.subList(done, done + some.getValue().size()));
      done += some.getValue().size();
    }
    return List.copyOf(entrants.keySet());
  }
}
