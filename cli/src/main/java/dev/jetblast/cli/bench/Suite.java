package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import java.util.List;
import java.util.Locale;

/** The named sets of cases. */
public enum Suite {
  QUICK,
  BATCHED,
  BLAS,
  GEMM,
  EXTRAS,
  ROUTINES,
  SWEEP,
  CPU,
  FORMULAS,
  DECOMPOSITIONS;

  /** The seed decides the sizes of a sweep. */
  public List<Case> cases(Device device, long seed) {
    Rows rows = new Rows(device.isGpu());
    switch (this) {
      case QUICK -> rows.addQuick();
      case BATCHED -> rows.addBatched();
      case BLAS -> rows.addBlas();
      case GEMM -> rows.addGemm();
      case EXTRAS -> rows.addExtras();
      case ROUTINES -> rows.addRoutines();
      case SWEEP -> rows.all.addAll(SweepRows.of(device, seed));
      case FORMULAS -> rows.all.addAll(FormulaRows.of(device, seed));
      case DECOMPOSITIONS -> rows.all.addAll(DecompositionRows.of(device, seed));
      case CPU -> rows.all.addAll(CpuRows.of(seed));
    }
    return rows.all;
  }

  /**
   * Whether it has hundreds of random cases. These share their memory, are timed briefly, and are
   * reported by their mean and their slowest.
   */
  boolean isSweep() {
    return this == SWEEP || this == CPU || this == FORMULAS || this == DECOMPOSITIONS;
  }

  /** CLBlast takes seconds to compile and to run many shapes, too long for a sweep. */
  boolean admits(Peer.Kind peer) {
    return !isSweep()
        || (peer != Peer.Kind.CLBLAST && (peer != Peer.Kind.CUSOLVER || this == DECOMPOSITIONS));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
