package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.ProductTable;
import dev.jetblast.internal.operation.ProductTable.Product;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.stream.IntStream;

/** Products that each have their own shape. What depends on the shapes is checked only once. */
public final class GroupedProducts {
  private GroupedProducts() {}

  public static ProductTable plan(Executor executor, List<View> a, List<View> b, List<View> c) {
    if (a.size() != c.size() || b.size() != c.size()) {
      throw new IllegalArgumentException(
          "group: a has " + a.size() + " items, b " + b.size() + " and c " + c.size());
    }
    for (int item = 0; item < c.size(); item++) {
      Check check = Check.writing(executor, "group, item " + item, "c", c.get(item));
      check.product("a", a.get(item), "b", b.get(item), c.get(item));
      check.matching("a", a.get(item)).matching("b", b.get(item));
      requireOneBuffer(check, "a", a, item);
      requireOneBuffer(check, "b", b, item);
      requireOneBuffer(check, "c", c, item);
    }
    GroupOverlap.requireApart(a, b, c);
    return ProductTable.upload(
        IntStream.range(0, c.size())
            .mapToObj(item -> new Product(a.get(item), b.get(item), c.get(item)))
            .toList(),
        executor);
  }

  private static void requireOneBuffer(Check check, String name, List<View> views, int item) {
    if (!views.get(item).memory().equals(views.getFirst().memory())) {
      throw check.refusal(name + " is not in the same buffer as the " + name + " of item 0");
    }
  }

  public static void multiply(Executor executor, Scalar alpha, ProductTable table, Scalar beta) {
    if (!table.memory().isOpen()) {
      throw new IllegalStateException("gemm: the group is closed");
    }
    if (table.products().isEmpty()) {
      return;
    }
    // One item stands for the buffers of all. Without its elements, it clashes with nothing.
    Product first = table.products().getFirst();
    View results = first.c().block(0, 0, 0, 0).with(new Batch.Strided(table.products().size(), 0));
    Check check =
        Check.writing(executor, "gemm", "c", results)
            .matching("a", first.a())
            .matching("b", first.b());
    Scalar factor = scalar(check, "alpha", alpha, table.products());
    Scalar kept = scalar(check, "beta", beta, table.products());
    if (table.tiles() > 0 && !(factor.isZero() && kept.isOne())) {
      executor.run(new GroupedGemm(factor, table, kept));
    }
  }

  private static Scalar scalar(Check check, String name, Scalar scalar, List<Product> products) {
    View values = scalar.perItem();
    if (values != null && Overlap.mayShare(values, products.getFirst().c())) {
      for (int item = 0; item < products.size(); item++) {
        if (Overlap.between(values, products.get(item).c()).isPresent()) {
          throw check.refusal(name + " shares elements with the output c, item " + item);
        }
      }
    }
    return check.scalar(name, scalar);
  }
}
