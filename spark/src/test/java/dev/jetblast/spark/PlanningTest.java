package dev.jetblast.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanningTest {
  @ParameterizedTest
  @CsvSource({
    // A square is cut into squares.
    "4096, 4096, 4096, 1024, 4, 2, 2, 1",
    // Memory forces more tasks than were asked for.
    "16384, 16384, 16384, 1024, 1, 4, 4, 1",
    "65536, 1024, 8, 1024, 1, 4, 1, 1",
    // A deep product has only its depth to share out.
    "100, 1000000, 100, 1024, 16, 1, 1, 16",
    // A block is never cut.
    "8000, 8000, 8000, 8000, 16, 1, 1, 1",
  })
  void cutsTheLongestSide(
      int m, int k, int n, int block, int tasks, int down, int across, int parts) {
    Tiling tiling = Tiling.of(new Grid(m, k, block, block), new Grid(k, n, block, block), tasks);
    assertThat(List.of(tiling.down(), tiling.across(), tiling.depth()))
        .extracting(Tiling.Axis::pieces)
        .containsExactly(down, across, parts);
  }

  @Test
  void sendsEachBlockOfADiagonalOnce() {
    Grid grid = new Grid(1024 * 1024, 1024 * 1024, 1024, 1024);
    List<Routes.Index> diagonal =
        IntStream.range(0, 1024).mapToObj(index -> new Routes.Index(index, index)).toList();
    Routes routes = new Routes(Tiling.of(grid, grid, 8), diagonal, diagonal);
    assertThat(routes.tasks()).isEqualTo(256);
    for (int index = 0; index < 1024; index++) {
      assertThat(routes.ofLeft(index, index)).hasSize(1).isEqualTo(routes.ofRight(index, index));
    }
  }
}
