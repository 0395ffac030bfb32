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
  ROUTINES;

  public List<Case> cases(Device device) {
    Rows rows = new Rows(device.isGpu());
    switch (this) {
      case QUICK -> rows.addQuick();
      case BATCHED -> rows.addBatched();
      case BLAS -> rows.addBlas();
      case GEMM -> rows.addGemm();
      case EXTRAS -> rows.addExtras();
      case ROUTINES -> rows.addRoutines();
    }
    return rows.all;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
