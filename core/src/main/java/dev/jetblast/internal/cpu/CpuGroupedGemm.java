package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.ProductTable.Product;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.Arrays;
import java.util.List;

/** Spreads the products of a group over the cores by their cost. A large one spreads further. */
final class CpuGroupedGemm {
  private static final long COST_OF_STARTING = 256;

  private final List<Product> products;
  private final CpuExecutor executor;
  private final Factor alpha;
  private final Factor beta;
  private final Memory a;
  private final Memory b;
  private final Memory c;

  private CpuGroupedGemm(GroupedGemm group, CpuExecutor executor) {
    this.executor = executor;
    products = group.table().products();
    alpha = new Factor(group.alpha());
    beta = new Factor(group.beta());
    a = forAnyThread(products.getFirst().a());
    b = forAnyThread(products.getFirst().b());
    c = forAnyThread(products.getFirst().c());
  }

  private static Memory forAnyThread(View view) {
    return new HostMemory(new Operand(view).data(), () -> {});
  }

  static void run(GroupedGemm group, CpuExecutor executor) {
    CpuGroupedGemm loops = new CpuGroupedGemm(group, executor);
    int count = loops.products.size();
    long[] costBefore = new long[count + 1];
    for (int item = 0; item < count; item++) {
      Product product = loops.products.get(item);
      long elements = product.c().rows() * product.c().columns();
      costBefore[item + 1] =
          costBefore[item] + COST_OF_STARTING + elements * (1 + product.a().columns() / 16);
    }
    Workers.split(
        costBefore[count],
        1,
        (from, to) -> {
          int found = Arrays.binarySearch(costBefore, from);
          for (int item = found < 0 ? -found - 1 : found; costBefore[item] < to; item++) {
            loops.multiply(item);
          }
        });
  }

  private void multiply(int item) {
    Product given = products.get(item);
    if (given.c().isEmpty()) {
      return;
    }
    Product product = new Product(given.a().in(a), given.b().in(b), given.c().in(c)).byColumns();
    Scalar factor = product.a().columns() == 0 ? Scalar.ZERO : valueOf(alpha, item);
    executor.run(new Gemm(factor, product.a(), product.b(), valueOf(beta, item), product.c()));
  }

  private static Scalar valueOf(Factor factor, int item) {
    Value value = factor.of(item, new Value());
    return Scalar.of(value.real, value.imaginary);
  }
}
