// Takes lines that lie side by side in packs, each of which has one element of FORMULA_WIDTH lines. The
// inputs are transposed: a line is one of their rows, and its elements lie in their columns.
//
// If the call wraps, columns do not begin where packs do. A thread then takes only columns that are a
// multiple of the width apart, so that its packs always hold the same lines.

// Takes so many packs, which lie `step` columns apart. `left` counts the columns from the first one on.
INLINE void take_columns(Partial* partials, const Operand* operands, coordinate line, coordinate line_count, coordinate column,
                         int step, int left, bool at_edge, int packs, int width) {
  number inputs[DEPTH][INPUT_VALUES], results[DEPTH][RESULT_VALUES];
  bool valid[DEPTH];
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    if (pass >= packs) continue;
    valid[pass] = !at_edge || pass * step < left;
    Place places[FORMULA_WIDTH];
    UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
      places[index].column = column + (valid[pass] ? pass * step : 0);
      places[index].flat = (int64)places[index].column * line_count + line;
      places[index].row = FORMULA_WRAPS ? MIN(MAX(line + index, 0), line_count - 1) : line + index;
      places[index].item = 0;
    }
    load_inputs(inputs[pass], operands, places, width);
  }
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    if (pass < packs) evaluate(results[pass], inputs[pass], width);
  }
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
    if (index >= width) continue;
    number values[DEPTH], others[DEPTH];
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      if (pass < packs) values[pass] = results[pass][index], others[pass] = results[pass][RESULT_VALUES - FORMULA_WIDTH + index];
    }
    if (at_edge && column == 0) take_first(partials + index, values[0]);
    const int found = take(partials + index, values, others, valid, packs);
#if FINDS_INDEX
    if (found >= 0) partials[index].index = column + found * step;
#endif
  }
}

// A group takes `slots` lines over so many columns, and leaves `lanes` partial results for each line in
// shared memory. What a pack holds of other lines is dropped.
INLINE void take_across(SHARED Partial* to, const Operand* operands, coordinate first_line, coordinate line_count,
                        coordinate first_column, int columns, int lanes, int slots) {
  const bits32 packs = CEIL_DIV(slots, FORMULA_WIDTH) + FORMULA_WRAPS;
  const int lane = THREAD / packs;
  const int skew = FORMULA_WRAPS ? (lane * (bits32)line_count) % FORMULA_WIDTH : 0;
  const int first_slot = (int)(THREAD % packs) * FORMULA_WIDTH - skew;
  if (lane >= lanes || first_slot >= slots || first_line + first_slot >= line_count) return;
  Partial partials[FORMULA_WIDTH];
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) clear(partials + index);
  for (int next = lane; next < columns; next += DEPTH * lanes) {
    const coordinate line = first_line + first_slot, column = first_column + next;
    if ((FINDS_INDEX && first_column + next - lane == 0) || next + (DEPTH - 1) * lanes >= columns) {
      take_columns(partials, operands, line, line_count, column, lanes, columns - next, true, DEPTH, FORMULA_WIDTH);
    } else {
      take_columns(partials, operands, line, line_count, column, lanes, columns - next, false, DEPTH, FORMULA_WIDTH);
    }
  }
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
    const int slot = first_slot + index;
    if (slot >= 0 && slot < slots) COPY_PARTIAL(to[lane * slots + slot], partials[index]);
  }
}
