// Evaluates a formula at each element. All elements are numbered in one row, so that a thread takes
// whole packs however short the columns are. It has DEPTH packs of each input in flight.

#define KEEPS_BITS MOVES_ONE_TYPE
#include "formula/formula.h"

// A call of rank 1 has one column, and a call of rank 2 one item. If it wraps, a pack can reach into the
// next columns.
INLINE void locate(Place* places, int64 flat, coordinate rows, coordinate columns) {
  const coordinate line = FORMULA_RANK > 1 ? whole_times(flat, rows) : 0;
  coordinate row = (coordinate)flat - line * rows;
  coordinate item = FORMULA_RANK > 2 ? whole_times(line, columns) : 0;
  coordinate column = line - item * columns;
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
    places[index].flat = flat + index;
    places[index].row = row++;
    places[index].column = column;
    places[index].item = item;
    if (FORMULA_WRAPS && row == rows) row = 0, column++;
    if (FORMULA_WRAPS && FORMULA_RANK > 2 && column == columns) column = 0, item++;
  }
}

INLINE void map_element(const Operand* operands, int64 flat, coordinate rows, coordinate columns) {
  Place places[FORMULA_WIDTH];
  number inputs[INPUT_VALUES], results[RESULT_VALUES];
  locate(places, flat, rows, columns);
  load_inputs(inputs, operands, places, 1);
  evaluate(results, inputs, 1);
  store_outputs(results, operands, places, 1);
}

// A short call is bound by the host, whose time grows with each argument.
KERNEL run(GRID, int64 total
#if FORMULA_RANK > 1
           , int64 rows, int64 columns
#endif
           FORMULA_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const Operand operands[] = {FORMULA_OPERANDS};
#if FORMULA_RANK == 1
  const int64 rows = total, columns = 1;
#endif
#if SEQUENTIAL
  // With an output increment of 0 each result feeds the next, so one thread takes a vector in turn.
  const int64 first = (GROUP * THREADS + THREAD) * rows;
  for (int64 flat = first; flat < MIN(first + rows, total); flat++) map_element(operands, flat, rows, columns);
#else
  const int step = THREADS * FORMULA_WIDTH;
  const int64 first = GROUP * (DEPTH * step) + THREAD * FORMULA_WIDTH;
  const int64 in_packs = total & -FORMULA_WIDTH;
  if (first < in_packs) {
    Place places[DEPTH][FORMULA_WIDTH];
    number inputs[DEPTH][INPUT_VALUES];
    // Past the end a thread loads its first pack again, since a branch would keep the loads apart.
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      locate(places[pass], first + (first + pass * step < in_packs ? pass * step : 0), rows, columns);
      load_inputs(inputs[pass], operands, places[pass], FORMULA_WIDTH);
    }
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      number results[RESULT_VALUES];
      evaluate(results, inputs[pass], FORMULA_WIDTH);
      if (first + pass * step < in_packs) store_outputs(results, operands, places[pass], FORMULA_WIDTH);
    }
  }
  if (FORMULA_WIDTH > 1 && GROUP == 0) {
    for (int64 flat = in_packs + THREAD; flat < total; flat += THREADS) map_element(operands, flat, rows, columns);
  }
#endif
}
