package dev.jetblast.internal.store;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The names that earlier releases spelled in profiles and overrides, and what they are now. An
 * entry stays for good; if its new name is renamed in turn, the entry is updated and another is
 * added.
 */
public final class Migrations {
  private static final String EVERY_NAME = "*";
  private static final String NO_SUCCESSOR = "";

  /** Each row: the families, an old {@code name} or {@code name=value}, and the new one. */
  private static final String[][] TABLE = {
    {"copy", "sourceType=0", "sourcePrecision=F16"},
    {"copy", "sourceType=1", "sourcePrecision=BF16"},
    {"copy", "sourceType=2", "sourcePrecision=F32"},
    {"copy", "sourceType=3", "sourcePrecision=F64"},
    {"copy", "sourceType=4", "sourcePrecision=C32"},
    {"copy", "sourceType=5", "sourcePrecision=C64"},
    {"matvec", "straight", "sumsRows"},
    {"matvec", "turned", "sumsColumns"},
    {"matvec-batch factor-small", "turned", "transposed"},
    {"solve-small", "aAccess.turned", "aAccess.transposed"},
    {"solve-small", "bAccess.turned", "bAccess.transposed"},
    {"solve-small", "own", "columnsPerThread"},
    // gemm-batch replaced it, and the best parameters of the one say nothing about the other.
    {"gemm-small", EVERY_NAME, NO_SUCCESSOR},
    {"gemm-batch", "direct", NO_SUCCESSOR},
    {"split-gemm", "fewParts", "fewSplits"},
    {"gemm-hopper", "sendsBoxes", "tmaStore"},
    {"gemm-tensor", "width", "a.width"},
    {"gemm-hopper gemm-tensor gemm-tiled", "aAlongDepth", "aKMajor"},
    {"gemm-hopper gemm-tensor gemm-tiled", "bAlongDepth", "bKMajor"},
    {"gemm-tensor gemm-tiled", "mostRows", "maxBlockRows"},
    {"gemm-tensor gemm-tiled", "mostColumns", "maxBlockColumns"},
    {"gemm-tensor gemm-tiled", "sharesTiles", "splitK"},
  };

  private Migrations() {}

  /** Whether the family is gone, so that its rules stay in their file but have no effect. */
  static boolean isRetired(String family) {
    return Stream.of(TABLE).anyMatch(row -> row[0].equals(family) && row[1].equals(EVERY_NAME));
  }

  /**
   * A family's conditions or parameters in today's spelling, without those that have no successor.
   * Unknown names stay as they are.
   */
  public static Map<String, String> apply(String family, Map<String, ?> values) {
    Map<String, String> migrated = new LinkedHashMap<>();
    for (Map.Entry<String, ?> entry : values.entrySet()) {
      String word = entry.getKey().concat("=").concat(String.valueOf(entry.getValue()));
      for (String[] row : TABLE) {
        if ((row[1].equals(word) || row[1].equals(entry.getKey()))
            && List.of(row[0].split(" ", -1)).contains(family)) {
          word = row[2].concat(word.substring(row[1].length()));
        }
      }
      int sign = word.indexOf('=');
      if (sign > 0) {
        migrated.put(word.substring(0, sign), word.substring(sign + 1));
      }
    }
    return migrated;
  }
}
