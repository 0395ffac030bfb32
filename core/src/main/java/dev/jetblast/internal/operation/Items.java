package dev.jetblast.internal.operation;

import java.util.ArrayList;
import java.util.List;

/**
 * The operands of a method that takes many operations, for an executor to {@linkplain
 * Executor#inPieces cut into pieces}.
 *
 * @param operands each has {@code count} items, or is a single one that serves all
 * @param workspaceBytes about what the method takes for each item
 * @param multiplyAdds about how many it takes for each item
 */
public record Items(List<View> operands, long count, long workspaceBytes, double multiplyAdds) {
  /** The method. All of its operands have equally many items. */
  public interface Work {
    void run(Executor executor, List<View> operands);
  }

  /** The most items in a piece. A batch by offsets cannot be sliced: it goes whole or singly. */
  public long countThatFits(long bytes) {
    long fitting = Math.clamp(bytes / Math.max(1, workspaceBytes), 1, Math.max(1, count));
    return fitting < count && operands.stream().anyMatch(Items::isListed) ? 1 : fitting;
  }

  private static boolean isListed(View view) {
    return view.batch() instanceof Batch.Listed;
  }

  /** The operands of some items. */
  public List<View> piece(long first, long items) {
    List<View> piece = new ArrayList<>(operands.size());
    for (View view : operands) {
      if (items == 1) {
        piece.add(view.item(first));
      } else if (isListed(view)) {
        piece.add(view);
      } else {
        piece.add(view.item(first).with(new Batch.Strided(items, view.batch().stride())));
      }
    }
    return piece;
  }
}
