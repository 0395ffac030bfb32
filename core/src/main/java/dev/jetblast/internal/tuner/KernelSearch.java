package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.tuner.Reply.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;

/** The search for one kernel's configuration, a round of candidates at a time. */
public final class KernelSearch {
  /** The search ends when this many candidates in a row have been rejected. */
  static final int MOST_REJECTED = 32;

  private static final int SCREENING_SAMPLES = 3;

  /** A candidate whose first sample takes this many times the best's gets no second one. */
  private static final double FAR_SLOWER = 1.5;

  public final Task task;
  final String key;
  private final Target target;
  private final ProcessPool pool;
  private final Journal journal;
  private final List<String> faults = new ArrayList<>();
  private List<Call> checks = List.of();
  private Record best;
  private boolean bestIsChecked;
  private boolean over;
  private boolean changed;
  private boolean saved = true;
  private int tried;
  private double before = Double.NaN;
  private double after = Double.NaN;

  KernelSearch(Task task, Target target, ProcessPool pool, Journal journal) {
    this.task = task;
    this.target = target;
    this.pool = pool;
    this.journal = journal;
    key = task.key();
    best = task.kernel().choice(target.tuning().choices().withoutOverrides()).configuration();
  }

  /**
   * What a search has found so far. Times are in seconds, the geometric mean of the calls, and NaN
   * if there is none.
   *
   * @param saved whether every change is in the profile
   * @param tried the candidates that this run has adopted or rejected
   * @param faults the configurations that were wrong, failed or hung, each with what happened
   */
  public record Findings(
      double before,
      double after,
      Record best,
      boolean changed,
      boolean saved,
      int tried,
      List<String> faults,
      boolean over) {}

  public Findings findings() {
    return new Findings(before, after, best, changed, saved, tried, List.copyOf(faults), over);
  }

  /** Ends the search if the journal leaves nothing to try, and says whether it has ended. */
  boolean endIfSettled() {
    over |= isSettled();
    return over;
  }

  boolean isSettled() {
    return journal.settledSinceLastWin(key) >= MOST_REJECTED || untried().isEmpty();
  }

  private List<Record> untried() {
    return task.kernel().legal().stream()
        .<Record>map(legal -> legal)
        .filter(legal -> !legal.equals(best) && !journal.isSettled(key, legal))
        .toList();
  }

  /** The next candidates. The configuration in use comes first if it has not been checked yet. */
  List<Record> candidates(int count) {
    List<Record> candidates = Candidates.next(untried(), best, count);
    if (!bestIsChecked) {
      candidates.addFirst(best);
    }
    return candidates;
  }

  Request check(Record candidate) {
    if (checks.isEmpty()) {
      checks = RaggedCalls.of(target, task.kernel(), task.calls().getFirst());
    }
    return Request.check(task.kernel(), candidate, checks);
  }

  /**
   * Times the candidates that passed their checks, and compares the fastest with the best so far.
   */
  void judge(List<Record> candidates, List<Reply> replies)
      throws InterruptedException, TimeoutException {
    List<Record> right = new ArrayList<>();
    for (int index = 0; index < candidates.size(); index++) {
      Record candidate = candidates.get(index);
      Reply verdict = replies.get(index);
      if (candidate.equals(best)) {
        // Any correct candidate replaces a faulty configuration, so the fault is confirmed first.
        bestIsChecked = passes(best, verdict.isDone() ? verdict : pool.ask(check(best), true));
      } else if (passes(candidate, verdict)) {
        right.add(candidate);
      } else {
        settle(candidate);
      }
    }
    double bestSeconds =
        bestIsChecked ? screen(best, Double.POSITIVE_INFINITY) : Double.POSITIVE_INFINITY;
    if (Double.isNaN(bestSeconds)) {
      over = true;
      return;
    }
    if (bestIsChecked && Double.isNaN(after)) {
      before = bestSeconds;
      after = bestSeconds;
    }
    Record challenger = null;
    double fastest = bestSeconds;
    for (Record candidate : right) {
      double seconds = screen(candidate, bestSeconds);
      // Each rejection is recorded at once, so that a budget shorter than a round still helps.
      Record slower = seconds < fastest ? challenger : candidate;
      if (seconds < fastest) {
        challenger = candidate;
        fastest = seconds;
      }
      if (slower != null) {
        settle(slower);
      }
    }
    if (challenger != null && bestIsChecked) {
      compareWithBest(challenger);
    } else if (challenger != null) {
      after = fastest;
      adopt(challenger);
    }
    over |= !bestIsChecked;
  }

  private boolean passes(Record candidate, Reply reply) {
    if (!reply.isDone() && reply.status() != Status.TOO_MANY_REGISTERS) {
      String status = reply.status().name().toLowerCase(Locale.ROOT);
      faults.add(Components.text(candidate) + " " + status + ": " + reply.detail());
    }
    return reply.isDone();
  }

  /** The least of a few samples, or NaN if the configuration fails. */
  private double screen(Record candidate, double bestSeconds)
      throws InterruptedException, TimeoutException {
    double least = sample(candidate);
    for (int taken = 1; taken < SCREENING_SAMPLES && least < FAR_SLOWER * bestSeconds; taken++) {
      least = Math.min(least, sample(candidate));
    }
    return least;
  }

  private double sample(Record candidate) throws InterruptedException, TimeoutException {
    double logarithms = 0;
    for (Call call : task.calls()) {
      Reply reply = pool.ask(Request.time(task.kernel(), candidate, call), candidate.equals(best));
      if (!passes(candidate, reply)) {
        return Double.NaN;
      }
      logarithms += Math.log(reply.seconds());
    }
    return Math.exp(logarithms / task.calls().size());
  }

  private void compareWithBest(Record challenger) throws InterruptedException, TimeoutException {
    PairedTest test = new PairedTest();
    // Alternating the order cancels a drift of the clock speed.
    for (boolean bestFirst = true; !test.isDecided(); bestFirst = !bestFirst) {
      double first = sample(bestFirst ? best : challenger);
      double second = sample(bestFirst ? challenger : best);
      if (Double.isNaN(first + second)) {
        settle(challenger);
        return;
      }
      test.add(bestFirst ? first : second, bestFirst ? second : first);
    }
    if (test.isFaster()) {
      after /= test.speedup();
      adopt(challenger);
    } else {
      settle(challenger);
    }
  }

  private void adopt(Record faster) {
    Tunable kernel = task.kernel();
    String gain =
        Double.isNaN(before)
            ? "in place of a faulty one"
            : String.format(Locale.ROOT, "%.2f times as fast", before / after);
    String comment = gain + " on " + task.calls().getFirst();
    saved &= target.tuning().save(kernel.family(), kernel.variant(), faster, comment);
    journal.settle(key, best);
    journal.noteWin(key);
    tried++;
    best = faster;
    bestIsChecked = true;
    changed = true;
  }

  private void settle(Record candidate) {
    tried++;
    journal.settle(key, candidate);
  }
}
