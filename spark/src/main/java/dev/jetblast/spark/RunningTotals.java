package dev.jetblast.spark;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Adds up each run of dense blocks that have one position, into the run's first block. */
final class RunningTotals implements Iterator<Placed> {
  private final Iterator<Placed> terms;
  private @Nullable Placed ahead;

  RunningTotals(Iterator<Placed> terms) {
    this.terms = terms;
    ahead = take();
  }

  private @Nullable Placed take() {
    return terms.hasNext() ? terms.next() : null;
  }

  @Override
  public boolean hasNext() {
    return ahead != null;
  }

  @Override
  public Placed next() {
    Placed total = ahead;
    if (total == null) {
      throw new NoSuchElementException();
    }
    ahead = take();
    while (ahead != null && ahead.row() == total.row() && ahead.column() == total.column()) {
      TileSums.addTo(total.block().values(), ahead.block().values());
      ahead = take();
    }
    return total;
  }
}
