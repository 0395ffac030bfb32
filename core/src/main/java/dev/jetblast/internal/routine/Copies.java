package dev.jetblast.internal.routine;

import static dev.jetblast.internal.routine.check.Check.shape;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import java.util.List;
import java.util.stream.LongStream;

/** Copies of matrices, on the device and to the host. */
public final class Copies {
  private Copies() {}

  public static void omatcopy(Executor executor, Scalar alpha, View a, View b) {
    Check check = Check.writing(executor, "omatcopy", "b", b).sameShape("a", a);
    copy(executor, check.inputOrSame("a", a).scalar("alpha", alpha), a, b);
  }

  public static void pad(Executor executor, Scalar alpha, View a, View b) {
    Check check = Check.writing(executor, "pad", "b", b);
    if (a.rows() > b.rows() || a.columns() > b.columns()) {
      throw check.badArgument("a (%s) does not fit into b (%s)", shape(a), shape(b));
    }
    copy(executor, check.inputOrSame("a", a).scalar("alpha", alpha), a, b);
  }

  /** Copies matrices or vectors into another type. */
  public static void convert(
      Executor executor, String sourceName, View source, String targetName, View target) {
    Check check =
        Check.writing(executor, "convert", targetName, target).sameShape(sourceName, source);
    check.nonzeroIncrement(targetName, target).convertible(sourceName, source);
    boolean transpose = target.rowStride() != 1 && target.columnStride() == 1;
    View from = transpose ? source.transposed() : source;
    View to = transpose ? target.transposed() : target;
    // A contiguous batch is copied as one vector, since small items would leave tiles part empty.
    boolean contiguous = from.count() == to.count() && from.isContiguous() && to.isContiguous();
    copy(executor, Scalar.ONE, contiguous ? from.joined() : from, contiguous ? to.joined() : to);
  }

  /** Brings a view to the host without its gaps: item after item, column after column. */
  public static void download(Executor executor, View view, HostData target) {
    Check.requireUsable(executor, "download", "the view", view);
    if (view.isEmpty()) {
      return;
    }
    if (view.isContiguous() && !view.conjugate()) {
      executor.read(view.memory(), view.offset() * view.precision().bytes(), target);
      return;
    }
    if (target.bytes() > executor.workspaceShare()) {
      downloadInHalves(executor, view, target);
      return;
    }
    try (Workspace gathered =
        new Workspace(executor, view.precision(), view.rows(), view.columns(), view.count())) {
      copy(executor, Scalar.ONE, view, gathered.view());
      executor.read(gathered.view().memory(), 0, target);
    }
  }

  private static void downloadInHalves(Executor executor, View view, HostData target) {
    long count = view.count();
    long rows = view.rows();
    long columns = view.columns();
    List<View> parts;
    if (count > 1 && view.batch() instanceof Batch.Listed) {
      parts = LongStream.range(0, count).mapToObj(view::item).toList();
    } else if (count > 1) {
      parts =
          List.of(
              Workspace.items(view, 0, count / 2),
              Workspace.items(view, count / 2, count - count / 2));
    } else if (columns > 1) {
      parts =
          List.of(
              view.block(0, 0, rows, columns / 2),
              view.block(0, columns / 2, rows, columns - columns / 2));
    } else {
      parts = List.of(view.block(0, 0, rows / 2, 1), view.block(rows / 2, 0, rows - rows / 2, 1));
    }
    long done = 0;
    for (View part : parts) {
      long bytes = part.rows() * part.columns() * part.count() * view.precision().bytes();
      download(executor, part, target.slice(done, bytes));
      done += bytes;
    }
  }

  /** Lowers a checked copy, transposing both sides if that makes the target column-major. */
  public static void copy(Executor executor, Scalar alpha, View source, View target) {
    if (target.isEmpty()) {
      return;
    }
    boolean transpose = target.rowStride() != 1 && target.columnStride() == 1;
    executor.run(
        transpose
            ? new Copy(alpha, source.transposed(), target.transposed())
            : new Copy(alpha, source, target));
  }
}
