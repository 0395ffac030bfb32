package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.tuner.Reply.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;

/** The search for one kernel's configuration, a round of candidates at a time. */
public final class Contest {
  /** The search ends when so many candidates in a row have not won. */
  static final int MOST_LOSERS = 32;

  private static final int SCREENING_SAMPLES = 3;

  /** A first sample this many times the holder's is not worth a second. */
  private static final double HOPELESS = 1.5;

  public final Task task;
  final String key;
  private final Target target;
  private final Crew crew;
  private final Journal journal;
  private final List<String> faults = new ArrayList<>();
  private List<Call> checks = List.of();
  private Record holder;
  private boolean holderIsChecked;
  private boolean over;
  private boolean changed;
  private boolean saved = true;
  private int tried;
  private double before = Double.NaN;
  private double after = Double.NaN;

  Contest(Task task, Target target, Crew crew, Journal journal) {
    this.task = task;
    this.target = target;
    this.crew = crew;
    this.journal = journal;
    key = task.key();
    holder = task.kernel().choice(target.tuning().choices().withoutOverrides()).configuration();
  }

  /** Seconds for a call at the start, the geometric mean over the calls; NaN if not measured. */
  public double before() {
    return before;
  }

  public double after() {
    return after;
  }

  public Record holder() {
    return holder;
  }

  public boolean isChanged() {
    return changed;
  }

  /** Whether every change is in the profile. */
  public boolean isSaved() {
    return saved;
  }

  /** The candidates that this run has settled. */
  public int tried() {
    return tried;
  }

  /** The configurations that were wrong, failed or hung, each with what happened. */
  public List<String> faults() {
    return List.copyOf(faults);
  }

  public boolean isOver() {
    return over;
  }

  /** Ends the contest if the journal leaves nothing to try, and says whether it has ended. */
  boolean endIfSettled() {
    over |= isSettled();
    return over;
  }

  boolean isSettled() {
    return journal.settledSinceLastWin(key) >= MOST_LOSERS || untried().isEmpty();
  }

  private List<Record> untried() {
    return task.kernel().legal().stream()
        .<Record>map(legal -> legal)
        .filter(legal -> !legal.equals(holder) && !journal.isSettled(key, legal))
        .toList();
  }

  /** The next candidates, after the holder if that has yet to be checked. */
  List<Record> entrants(int count) {
    List<Record> entrants = Candidates.next(untried(), holder, count);
    if (!holderIsChecked) {
      entrants.addFirst(holder);
    }
    return entrants;
  }

  Request check(Record entrant) {
    if (checks.isEmpty()) {
      checks = RaggedCalls.of(target, task.kernel(), task.calls().getFirst());
    }
    return Request.check(task.kernel(), entrant, checks);
  }

  /** Times the entrants whose checks were right, and lets the fastest challenge the holder. */
  void judge(List<Record> entrants, List<Reply> verdicts)
      throws InterruptedException, TimeoutException {
    List<Record> right = new ArrayList<>();
    for (int index = 0; index < entrants.size(); index++) {
      Record entrant = entrants.get(index);
      Reply verdict = verdicts.get(index);
      if (entrant.equals(holder)) {
        // Any right candidate replaces a faulty holder, so the fault must not be a passing one.
        holderIsChecked =
            passes(holder, verdict.isDone() ? verdict : crew.ask(check(holder), true));
      } else if (passes(entrant, verdict)) {
        right.add(entrant);
      } else {
        settle(entrant);
      }
    }
    double holderSeconds =
        holderIsChecked ? screen(holder, Double.POSITIVE_INFINITY) : Double.POSITIVE_INFINITY;
    if (Double.isNaN(holderSeconds)) {
      over = true;
      return;
    }
    if (holderIsChecked && Double.isNaN(after)) {
      before = holderSeconds;
      after = holderSeconds;
    }
    Record challenger = null;
    double fastest = holderSeconds;
    for (Record entrant : right) {
      double seconds = screen(entrant, holderSeconds);
      // Losers are settled one by one, so that a budget too short for a round still gets on.
      Record loser = seconds < fastest ? challenger : entrant;
      if (seconds < fastest) {
        challenger = entrant;
        fastest = seconds;
      }
      if (loser != null) {
        settle(loser);
      }
    }
    if (challenger != null && holderIsChecked) {
      challenge(challenger);
    } else if (challenger != null) {
      after = fastest;
      crown(challenger);
    }
    over |= !holderIsChecked;
  }

  private boolean passes(Record entrant, Reply reply) {
    if (!reply.isDone() && reply.status() != Status.UNFIT) {
      faults.add(
          Components.text(entrant)
              + " "
              + reply.status().name().toLowerCase(Locale.ROOT)
              + ": "
              + reply.detail());
    }
    return reply.isDone();
  }

  /** The least of a few samples, or NaN if the configuration fails. */
  private double screen(Record entrant, double holderSeconds)
      throws InterruptedException, TimeoutException {
    double least = sample(entrant);
    for (int taken = 1; taken < SCREENING_SAMPLES && least < HOPELESS * holderSeconds; taken++) {
      least = Math.min(least, sample(entrant));
    }
    return least;
  }

  private double sample(Record entrant) throws InterruptedException, TimeoutException {
    double logarithms = 0;
    for (Call call : task.calls()) {
      Reply reply = crew.ask(Request.time(task.kernel(), entrant, call), entrant.equals(holder));
      if (!passes(entrant, reply)) {
        return Double.NaN;
      }
      logarithms += Math.log(reply.seconds());
    }
    return Math.exp(logarithms / task.calls().size());
  }

  private void challenge(Record challenger) throws InterruptedException, TimeoutException {
    Duel duel = new Duel();
    // Taking turns at going first cancels a drift of the clock.
    for (boolean holderFirst = true; !duel.isDecided(); holderFirst = !holderFirst) {
      double first = sample(holderFirst ? holder : challenger);
      double second = sample(holderFirst ? challenger : holder);
      if (Double.isNaN(first + second)) {
        settle(challenger);
        return;
      }
      duel.add(holderFirst ? first : second, holderFirst ? second : first);
    }
    if (duel.isWon()) {
      after /= duel.speedup();
      crown(challenger);
    } else {
      settle(challenger);
    }
  }

  private void crown(Record winner) {
    Tunable kernel = task.kernel();
    String gain =
        Double.isNaN(before)
            ? "in place of a faulty one"
            : String.format(Locale.ROOT, "%.2f times as fast", before / after);
    String comment = gain + " on " + task.calls().getFirst();
    saved &= target.tuning().save(kernel.family(), kernel.variant(), winner, comment);
    journal.settle(key, holder);
    journal.noteWin(key);
    tried++;
    holder = winner;
    holderIsChecked = true;
    changed = true;
  }

  private void settle(Record entrant) {
    tried++;
    journal.settle(key, entrant);
  }
}
