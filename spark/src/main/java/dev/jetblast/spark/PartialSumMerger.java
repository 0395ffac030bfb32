package dev.jetblast.spark;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Adds up consecutive dense blocks that have the same index, into the first of them. */
final class PartialSumMerger implements Iterator<IndexedBlock> {
  private final Iterator<IndexedBlock> terms;
  private @Nullable IndexedBlock ahead;

  PartialSumMerger(Iterator<IndexedBlock> terms) {
    this.terms = terms;
    ahead = take();
  }

  private @Nullable IndexedBlock take() {
    return terms.hasNext() ? terms.next() : null;
  }

  @Override
  public boolean hasNext() {
    return ahead != null;
  }

  @Override
  public IndexedBlock next() {
    IndexedBlock total = ahead;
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
