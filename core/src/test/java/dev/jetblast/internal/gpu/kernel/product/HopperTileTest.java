package dev.jetblast.internal.gpu.kernel.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.gpu.RecordingDriver;
import org.junit.jupiter.api.Test;

class HopperTileTest {
  @Test
  void clustersOfFourDoNotCountOnEveryComputeUnit() {
    HopperTile pairs = new HopperTile(128, 2, 6, 2);
    HopperTile fours = new HopperTile(128, 2, 6, 4);
    assertThat(pairs.waves(66, RecordingDriver.HOPPER)).isEqualTo(1);
    assertThat(fours.waves(29, RecordingDriver.HOPPER)).isEqualTo(1);
    assertThat(fours.waves(33, RecordingDriver.HOPPER)).isEqualTo(2);
  }

  /** Stored profiles name these. */
  @Test
  void theTilesOfTheFirstReleaseAreStillLegal() {
    for (int cluster = 1; cluster <= 2; cluster++) {
      int[] stages = {8, 6, 6, 4, 4, 4, 4};
      for (int index = 0; index < stages.length; index++) {
        assertThat(HopperTile.ALL)
            .contains(new HopperTile(64 + 32 * index, 2, stages[index], cluster));
      }
      assertThat(HopperTile.ALL).contains(new HopperTile(64, 1, 12, cluster));
    }
  }
}
