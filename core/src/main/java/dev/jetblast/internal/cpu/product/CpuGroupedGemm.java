package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Factor;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.ProductTable;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Spreads the small products of a group over the cores, and gives each large one all of them. */
public final class CpuGroupedGemm {
  private static final long NANOS_TO_START = 150;

  private final List<ProductTable.Product> products;
  private final Factor alpha;
  private final Factor beta;
  private final MemorySegment a;
  private final MemorySegment b;
  private final MemorySegment c;

  private CpuGroupedGemm(GroupedGemm group, Call call) {
    products = group.table().products();
    alpha = call.factor(group.alpha());
    beta = call.factor(group.beta());
    a = call.operand(products.getFirst().a()).data();
    b = call.operand(products.getFirst().b()).data();
    c = call.operand(products.getFirst().c()).data();
  }

  public static void run(GroupedGemm group, Call call) {
    CpuGroupedGemm loops = new CpuGroupedGemm(group, call);
    Workers workers = call.workers();
    int count = loops.products.size();
    long[] nanos = new long[count];
    long total = 0;
    for (int item = 0; item < count; item++) {
      View c = loops.products.get(item).c();
      long depth = loops.products.get(item).a().columns();
      nanos[item] =
          NANOS_TO_START + (long) Product.nanos(c.precision(), c.rows(), c.columns(), depth);
      total += nanos[item];
    }
    long largest = Math.max(total / (2L * workers.threads()), 100 * NANOS_TO_START);
    long[] nanosBefore = new long[count + 1];
    for (int item = 0; item < count; item++) {
      if (nanos[item] > largest) {
        loops.multiply(item, call, workers);
      }
      nanosBefore[item + 1] = nanosBefore[item] + (nanos[item] > largest ? 1 : nanos[item]);
    }
    workers.split(
        nanosBefore[count],
        1,
        (from, to) -> {
          int found = Arrays.binarySearch(nanosBefore, from);
          for (int item = found < 0 ? -found - 1 : found; nanosBefore[item] < to; item++) {
            if (nanos[item] <= largest) {
              loops.multiply(item, call, Workers.ALONE);
            }
          }
        });
  }

  private void multiply(int item, Call call, Workers workers) {
    if (products.get(item).c().isEmpty()) {
      return;
    }
    ProductTable.Product given = products.get(item);
    long depth = given.a().columns();
    Product product =
        new Product(
            depth == 0 ? Scalar.ZERO : alpha.of(item),
            new Operand(given.a(), a).block(0),
            new Operand(given.b(), b).block(0),
            beta.of(item),
            new Operand(given.c(), c).block(0),
            given.c().rows(),
            given.c().columns(),
            depth);
    CpuGemm.multiply(given.c().rowStride() == 1 ? product : product.transposed(), call, workers);
  }
}
