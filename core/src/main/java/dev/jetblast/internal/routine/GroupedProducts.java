package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.ProductTable;
import dev.jetblast.internal.operation.ProductTable.Product;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import dev.jetblast.internal.routine.check.GroupOverlap;
import dev.jetblast.internal.routine.check.Overlap;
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
      check.sameTypeAndCount("a", a.get(item)).sameTypeAndCount("b", b.get(item));
      requireOneBuffer(check, "a", a, item);
      requireOneBuffer(check, "b", b, item);
      requireOneBuffer(check, "c", c, item);
    }
    GroupOverlap.requireDisjoint(a, b, c);
    return ProductTable.upload(
        IntStream.range(0, c.size())
            .mapToObj(item -> new Product(a.get(item), b.get(item), c.get(item)))
            .toList(),
        executor);
  }

  private static void requireOneBuffer(Check check, String name, List<View> views, int item) {
    if (!views.get(item).memory().equals(views.getFirst().memory())) {
      throw check.badArgument("%s is not in the same buffer as the %s of item 0", name, name);
    }
  }

  public static void multiply(Executor executor, Scalar alpha, ProductTable table, Scalar beta) {
    if (!table.memory().isOpen()) {
      throw new IllegalStateException("gemm: the group is closed");
    }
    if (table.products().isEmpty()) {
      return;
    }
    // All items share the buffers of the first, and their overlaps were checked in the plan. So an
    // empty view of the first is enough to check the buffers and the number of scalars.
    Product first = table.products().getFirst();
    View results = first.c().block(0, 0, 0, 0).with(new Batch.Strided(table.products().size(), 0));
    Check check =
        Check.writing(executor, "gemm", "c", results)
            .sameTypeAndCount("a", first.a())
            .sameTypeAndCount("b", first.b());
    Scalar checkedAlpha = scalar(check, "alpha", alpha, table.products());
    Scalar checkedBeta = scalar(check, "beta", beta, table.products());
    if (table.tiles() > 0 && !(checkedAlpha.isZero() && checkedBeta.isOne())) {
      executor.run(new GroupedGemm(checkedAlpha, table, checkedBeta));
    }
  }

  private static Scalar scalar(Check check, String name, Scalar scalar, List<Product> products) {
    View values = scalar.perItem();
    if (values != null && Overlap.mayShare(values, products.getFirst().c())) {
      for (int item = 0; item < products.size(); item++) {
        if (Overlap.between(values, products.get(item).c()).isPresent()) {
          throw check.badArgument("%s shares elements with the output c, item %s", name, item);
        }
      }
    }
    return check.scalar(name, scalar);
  }
}
