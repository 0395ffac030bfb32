package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.C64;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;

import dev.jetblast.ElementType;
import dev.jetblast.F32Mode;
import dev.jetblast.cli.bench.Case.Unit;
import java.util.ArrayList;
import java.util.List;

/** The suite {@code gemm}. */
final class GemmCases {
  private static final long[][] SHAPES = {
    {8, 4096, 4096},
    {4096, 16, 4096},
    {512, 8, 500_000},
    {4096, 4096, 64},
    {256, 256, 256},
    {1000, 3000, 777}
  };

  /** Round sizes and their neighbours, where a cliff would show. */
  private static final long[] SIZES = {
    256, 384, 512, 513, 768, 1000, 1024, 1025, 1536, 2048, 2049, 3000, 4096, 4097, 6144
  };

  /** Sides of a batch's items that suit neither wide loads nor round tiles. */
  private static final long[] RAGGED_SIDES = {33, 49, 63, 65, 80, 97};

  private GemmCases() {}

  static List<Case> forGpu(long operandBytes) {
    List<Case> cases = new ArrayList<>();
    for (ElementType type : List.<ElementType>of(F16, BF16)) {
      for (long n : new long[] {4096, 8192}) {
        List.of("NN", "NT", "TN", "TT").forEach(pair -> cases.add(square(type, n, pair)));
      }
    }
    List.of(1024L, 4097L).forEach(n -> cases.add(square(F16, n, "NN")));
    List.of(1024L, 4096L, 4097L).forEach(n -> cases.add(square(F32, n, "NN")));
    List.<ElementType>of(F64, C32, C64).forEach(type -> cases.add(square(type, 4096, "NN")));
    cases.add(inMode(new ModeGemm(F32Mode.TF32, 4096, 0), "TF32"));
    cases.add(inMode(new ModeGemm(F32Mode.SPLIT, 4096, 0), "split"));
    cases.add(inMode(new ModeGemm(F32Mode.SPLIT, 4096, 20), "split, 2^-20 to 2^20"));
    for (long n : new long[] {24, 32, 48, 64, 96, 128}) {
      cases.add(
          new BatchedCases(operandBytes)
              .strided("strided gemm F16", "n=" + n, F16, n, n, n, "NN", 0));
    }
    for (ElementType type : List.<ElementType>of(F16, F32)) {
      for (long[] shape : SHAPES) {
        StridedGemm gemm = new StridedGemm(type, 1, shape[0], shape[1], shape[2], "NN", 0);
        cases.add(
            new Case(
                "shapes " + type,
                shape[0] + "x" + shape[1] + "x" + shape[2],
                type,
                Unit.OPERATIONS,
                gemm.operations(),
                gemm::at));
      }
    }
    for (ElementType type : List.<ElementType>of(F16, F32, F64)) {
      for (long n : SIZES) {
        cases.add(square("sizes " + type, type, n, "NN"));
      }
      for (long n : RAGGED_SIDES) {
        cases.add(
            new BatchedCases(operandBytes)
                .strided("ragged batches " + type, "n=" + n, type, n, n, n, "NN", 0));
      }
    }
    return cases;
  }

  private static Case inMode(ModeGemm gemm, String label) {
    return new Case(
        "modes F32 n=" + gemm.n(),
        label,
        F32,
        Unit.OPERATIONS,
        2 * Math.pow((double) gemm.n(), 3),
        gemm::at);
  }

  static List<Case> forHost() {
    List<Case> cases = new ArrayList<>();
    for (ElementType type : List.<ElementType>of(F32, F64)) {
      List.of(512L, 1024L, 1536L).forEach(n -> cases.add(square(type, n, "NN")));
    }
    return cases;
  }

  private static Case square(ElementType type, long n, String transposes) {
    return square("square " + type, type, n, transposes);
  }

  private static Case square(String group, ElementType type, long n, String transposes) {
    StridedGemm gemm = new StridedGemm(type, 1, n, n, n, transposes, 0);
    return new Case(
        group,
        "n=" + n + " " + transposes,
        type,
        Unit.OPERATIONS,
        gemm.operations(),
        site -> gemm.at(site).preparing(Peer.Kind.CLBLAST, TunedClblast::apply));
  }
}
