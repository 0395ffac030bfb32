package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Case.Unit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Products whose m, n and k are each drawn from a range, with their matrices packed end to end. */
final class GroupedCase {
  private static final ElementType TYPE = F32;

  private final String label;
  private final int count;
  private final int[] m;
  private final int[] n;
  private final int[] k;

  GroupedCase(int count, int smallest, int largest) {
    this.count = count;
    label = count + " items of " + smallest + ".." + largest;
    SplittableRandom random = new SplittableRandom(3);
    m = random.ints(count, smallest, largest + 1).toArray();
    n = random.ints(count, smallest, largest + 1).toArray();
    k = random.ints(count, smallest, largest + 1).toArray();
  }

  Case asCase() {
    long elements = starts(m, k)[count] + starts(k, n)[count] + starts(m, n)[count];
    return new Case(
        "grouped gemm F32, reused",
        label,
        TYPE,
        Unit.BYTES,
        (double) elements * TYPE.bytes(),
        this::at);
  }

  /** Where each matrix starts, and last where all end. */
  private long[] starts(int[] rows, int[] columns) {
    long[] starts = new long[count + 1];
    for (int item = 0; item < count; item++) {
      starts[item + 1] = starts[item] + (long) rows[item] * columns[item];
    }
    return starts;
  }

  private List<DeviceMatrix<ElementType>> matrices(Site site, int[] rows, int[] columns) {
    long[] starts = starts(rows, columns);
    DeviceBuffer<ElementType> buffer = site.random(TYPE, starts[count]);
    return IntStream.range(0, count)
        .mapToObj(
            item ->
                buffer.asMatrix(COLUMN_MAJOR, starts[item], rows[item], columns[item], rows[item]))
        .toList();
  }

  private Trial at(Site site) {
    var a = matrices(site, m, k);
    var b = matrices(site, k, n);
    var c = matrices(site, m, n);
    Probes probes = new Probes(TYPE);
    for (long index : probes.indices(count)) {
      int item = (int) index;
      probes.product(Probes.ONE, a.get(item), b.get(item), Probes.ZERO, c.get(item));
    }
    var products = site.blas.group(a, b, c);
    float[] alphas = new float[count];
    Arrays.fill(alphas, 1);
    return new Trial(probes, () -> site.blas.gemm(1, products, 0))
        .closing(products::close)
        .with(
            Peer.Kind.CUBLAS,
            peer ->
                peer.routine(
                    TYPE,
                    "gemmGroupedBatched",
                    array(new int[count]),
                    array(new int[count]),
                    array(m),
                    array(n),
                    array(k),
                    Arena.ofAuto().allocateFrom(JAVA_FLOAT, alphas),
                    pointers(site, a, m, k),
                    array(m),
                    pointers(site, b, k, n),
                    array(k),
                    Arena.ofAuto().allocate(JAVA_FLOAT, count),
                    pointers(site, c, m, n),
                    array(m),
                    count,
                    array(IntStream.generate(() -> 1).limit(count).toArray())));
  }

  private DeviceBuffer<?> pointers(
      Site site, List<DeviceMatrix<ElementType>> matrices, int[] rows, int[] columns) {
    return PointerArray.of(
        site, matrices.getFirst().buffer(), Arrays.stream(starts(rows, columns), 0, count));
  }

  private static MemorySegment array(int[] values) {
    return Arena.ofAuto().allocateFrom(JAVA_INT, values);
  }
}
