// A thread's part of gemm_batch.cl: a tile of TILE_ROWS x TILE_COLUMNS sums, from inputs in shared
// memory. Both inputs have a side (the rows of a, the columns of b) and the depth.
//
// A tile may reach past the side of its block. It then reads whatever follows in shared memory, for
// sums that are never stored, which keeps every address a constant distance from the thread's first.

#define DOUBLE_SUMS (TENSOR && !IS_NARROW)
#include "product/sums.h"

// Tensor cores take real columns in pairs. The two parts of a complex column are such a pair.
#define SUM_COLUMNS (TENSOR && !IS_COMPLEX ? CEIL_DIV(TILE_COLUMNS, 2) * 2 : TILE_COLUMNS)

INLINE int distance_to(const Layout* layout, int side, int depth) {
  return layout->k_major ? side * layout->pitch + depth : depth * layout->pitch + side;
}

#if TENSOR

// A warp shares a tile of 4 * TILE_ROWS x 8 * TILE_COLUMNS, laid out as mma_f64 describes.
#define WARPS_DOWN (THREADS_DOWN / 4)

INLINE int warp_row(int thread) { return (bits32)thread / 32 % WARPS_DOWN * 4 * TILE_ROWS; }
INLINE int warp_column(int thread) { return (bits32)thread / 32 / WARPS_DOWN * 8 * TILE_COLUMNS; }
INLINE int row_of(int thread, int row) { return warp_row(thread) + row / 2 * 8 + (thread & 3) * 2 + row % 2; }
INLINE int column_of(int thread, int column) { return warp_column(thread) + column * 8 + (thread & 31) / 4; }

// The first elements that a thread reads.
#define LANE_DEPTH ((THREAD & 3) * (IS_NARROW ? 2 : 1))
INLINE int first_of_a(const Layout* a, int thread) { return distance_to(a, warp_row(thread) + (thread & 31) / 4, LANE_DEPTH); }
INLINE int first_of_b(const Layout* b, int thread) { return distance_to(b, column_of(thread, 0), LANE_DEPTH); }

#if IS_NARROW

// Two adjacent depths. Those from `depths` on read as zero.
INLINE bits32 read_pair(const Layout* layout, int read_width, SHARED const storage* from, int side, int depth, int depths) {
  if (depth >= depths) return 0;
  SHARED const storage* const first = from + distance_to(layout, side, depth);
  const bits32 pair = read_width > 1 ? *(SHARED const bits32*)first : *first | (bits32)first[distance_to(layout, 0, 1)] << 16;
  const int left = depths - depth - LANE_DEPTH;
  return depth + 8 <= depths || left > 1 ? pair : left == 1 ? pair & 0xffff : 0;
}

INLINE void multiply_step(Sum sums[][TILE_ROWS], const Layout* a, SHARED const storage* from_a, const Layout* b,
                          SHARED const storage* from_b, int depths) {
  bits32 columns[SUM_COLUMNS / 2][4];
  UNROLLED for (int column = 0; column < SUM_COLUMNS; column++) {
    UNROLLED for (int part = 0; part < 2; part++) {
      columns[column / 2][2 * part + column % 2] =
          column < TILE_COLUMNS ? read_pair(b, B_LAYOUT_READ_WIDTH, from_b, 8 * column, 8 * part, depths) : 0;
    }
  }
  UNROLLED for (int row = 0; row < TILE_ROWS; row += 2) {
    bits32 rows[2];
    UNROLLED for (int part = 0; part < 2; part++) rows[part] = read_pair(a, A_LAYOUT_READ_WIDTH, from_a, 4 * row, 8 * part, depths);
    UNROLLED for (int column = 0; column < SUM_COLUMNS; column += 2) {
      mma_16_bits(&sums[column][row], &sums[column + 1][row], rows, columns[column / 2]);
    }
  }
}

#else

INLINE void multiply_step(Sum sums[][TILE_ROWS], const Layout* a, SHARED const storage* from_a, const Layout* b,
                          SHARED const storage* from_b, int depths) {
  const bool present = depths == STEP || LANE_DEPTH < depths;
  Sum columns[SUM_COLUMNS];
  UNROLLED for (int column = 0; column < SUM_COLUMNS; column++) {
    columns[column] = to_factor(present && column < TILE_COLUMNS ? from_b[distance_to(b, 8 * column, 0)] : ZERO, b->conjugate);
  }
  UNROLLED for (int row = 0; row < TILE_ROWS; row += 2) {
    const Sum element = to_factor(present ? from_a[distance_to(a, 4 * row, 0)] : ZERO, a->conjugate);
#if IS_COMPLEX
    UNROLLED for (int term = 0; term < TERMS; term++) {
      UNROLLED for (int column = 0; column < SUM_COLUMNS; column++) mma_column_term(term, &sums[column][row], element, columns[column]);
    }
#else
    UNROLLED for (int column = 0; column < SUM_COLUMNS; column += 2) {
      mma_f64(&sums[column][row], &sums[column + 1][row], element, columns[column], columns[column + 1]);
    }
#endif
  }
}

#endif

#else

// A thread's rows, or columns, come in vectors that one load reads. Neighbouring threads take
// neighbouring vectors, which avoids bank conflicts. A K-major input has its vectors along the depth.
#define ROW_VECTOR (A_K_MAJOR ? 1 : A_LAYOUT_READ_WIDTH)
#define COLUMN_VECTOR (B_K_MAJOR ? 1 : B_LAYOUT_READ_WIDTH)

INLINE int side_of(int vector, int threads, int thread, int index) {
  return (index / vector * threads + thread) * vector + index % vector;
}
INLINE int row_of(int thread, int row) {
  return side_of(ROW_VECTOR, THREADS_DOWN, GRID_ROW(thread, THREADS_DOWN, THREADS_ACROSS), row);
}
INLINE int column_of(int thread, int column) {
  return side_of(COLUMN_VECTOR, THREADS_ACROSS, GRID_COLUMN(thread, THREADS_DOWN, THREADS_ACROSS), column);
}

// The first elements that a thread reads.
INLINE int first_of_a(const Layout* a, int thread) { return distance_to(a, row_of(thread, 0), 0); }
INLINE int first_of_b(const Layout* b, int thread) { return distance_to(b, column_of(thread, 0), 0); }

INLINE void read_fragment(number fragment[][STEP], const Layout* layout, int read_width, int threads, int tile,
                          SHARED const storage* from, int depths) {
  const int vector = layout->k_major ? 1 : read_width;
  UNROLLED for (int depth = 0; depth < STEP; depth += read_width / vector) {
    UNROLLED for (int index = 0; index < tile; index += vector) {
      if (depth < depths) {
        const Pack pack = load_shared(from + distance_to(layout, side_of(vector, threads, 0, index), depth), read_width);
        UNROLLED for (int part = 0; part < read_width; part++) {
          fragment[index + part % vector][depth + part / vector] = conjugate_if(layout->conjugate, widen(AT(pack, part)));
        }
      }
    }
  }
}

INLINE void multiply_step(Sum sums[][TILE_ROWS], const Layout* a, SHARED const storage* from_a, const Layout* b,
                          SHARED const storage* from_b, int depths) {
  number rows[TILE_ROWS][STEP];
  number columns[TILE_COLUMNS][STEP];
  read_fragment(rows, a, A_LAYOUT_READ_WIDTH, THREADS_DOWN, TILE_ROWS, from_a, depths);
  read_fragment(columns, b, B_LAYOUT_READ_WIDTH, THREADS_ACROSS, TILE_COLUMNS, from_b, depths);
  UNROLLED for (int depth = 0; depth < STEP; depth++) {
    UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
      UNROLLED for (int row = 0; row < TILE_ROWS; row++) {
        if (depth < depths) sums[column][row] = multiply_add(rows[row][depth], columns[column][depth], sums[column][row]);
      }
    }
  }
}

#endif

// Adds the products of so many depths, in their order.
INLINE void multiply_slice(Sum sums[][TILE_ROWS], const Layout* a, SHARED const storage* from_a, const Layout* b,
                           SHARED const storage* from_b, int depths) {
  _Pragma("unroll 4") for (int step = 0; step < depths / STEP; step++) {
    multiply_step(sums, a, from_a, b, from_b, STEP);
    from_a += distance_to(a, 0, STEP);
    from_b += distance_to(b, 0, STEP);
  }
  if (depths % STEP != 0) multiply_step(sums, a, from_a, b, from_b, depths % STEP);
}
