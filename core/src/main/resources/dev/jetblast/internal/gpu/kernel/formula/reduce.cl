// Reduces each line of a formula's result, which is a column of an item. A group takes `slots` lines,
// each with `lanes` threads. Long lines are cut into parts, whose partial results a second launch
// merges. The order depends only on the shape and the device, so the results are reproducible.
//
// A thread has DEPTH packs of each input in flight. Where the lines are short, it takes LINES whole ones
// at a time to have as many, and the kernel is compiled for their length.

#include "formula/formula.h"
#include "formula/partial.h"
#if ACROSS
#include "formula/across_lines.h"
#endif

// The rows of a line that a thread's group takes in packs. They are counted from `origin`, where its
// part of the line begins. If the call wraps, lines do not begin where packs do, so the first pack
// begins `skew` rows earlier, and only the rows from `low` up to `high` are valid.
typedef struct {
  int64 flat, origin;
  coordinate column, item;
  int skew, low, high;
} Line;

INLINE void find_line(Line* line, coordinate index, int64 length, coordinate columns, int64 origin) {
  line->flat = index * length;
  line->origin = origin;
  line->item = FORMULA_RANK > 2 ? whole_times(index, columns) : 0;
  line->column = index - line->item * columns;
}

// Loads the pack that begins at a row. Operands that are read element by element stay within the line.
INLINE void load_rows(number* inputs, const Operand* operands, const Line* line, int row, bool at_edge, int width) {
  Place places[FORMULA_WIDTH];
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
    places[index].flat = line->flat + line->origin + row;
    places[index].row = (coordinate)line->origin + (at_edge && FORMULA_WRAPS ? MIN(MAX(row + index, line->low), line->high - 1) : row + index);
    places[index].column = line->column;
    places[index].item = line->item;
  }
  load_inputs(inputs, operands, places, width);
}

// Takes so many packs, which lie `step` rows apart.
INLINE void take_packs(Partial* partial, number (*inputs)[INPUT_VALUES], const Line* line, int row, int step, bool at_edge, int packs, int width) {
  number values[MOST_VALUES], others[MOST_VALUES];
  bool valid[MOST_VALUES];
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    if (pass >= packs) continue;
    number results[RESULT_VALUES];
    evaluate(results, inputs[pass], width);
    UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
      if (index >= width) continue;
      const int own = row + pass * step + index, at = pass * FORMULA_WIDTH + index;
      values[at] = results[index];
      others[at] = results[RESULT_VALUES - FORMULA_WIDTH + index];
      valid[at] = !at_edge || ((!FORMULA_WRAPS || pass > 0 || own >= line->low) && own < line->high);
      if (at_edge && pass == 0 && line->origin + own == 0) take_first(partial, values[at]);
    }
  }
  const int found = take(partial, values, others, valid, (packs - 1) * FORMULA_WIDTH + width);
#if FINDS_INDEX
  if (found >= 0) partial->index = line->origin + (row + (int)((bits32)found / FORMULA_WIDTH) * step + (int)((bits32)found % FORMULA_WIDTH));
#endif
}

// Past the end a thread loads its first pack again, since a branch would keep the loads apart.
INLINE void take_turn(Partial* partials, const Operand* operands, const Line* lines, int row, int step, bool at_edge) {
  number inputs[LINES][DEPTH][INPUT_VALUES];
  UNROLLED for (int own = 0; own < LINES; own++) {
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      const bool past = at_edge && row + pass * step >= lines->high;
      load_rows(inputs[own][pass], operands, lines + own, past ? row : row + pass * step, at_edge, FORMULA_WIDTH);
    }
  }
  UNROLLED for (int own = 0; own < LINES; own++) {
    take_packs(partials + own, inputs[own], lines + own, row, step, at_edge, DEPTH, FORMULA_WIDTH);
  }
}

INLINE void store_partial(const Partial* partial, const Operand* operands, const Line* line, int64 length, real start) {
  const Place place = {0, 0, line->column, line->item};
#if FINDS_INDEX
  *(GLOBAL int64*)address_of(operands + FORMULA_INPUTS, PRECISION_INDEX, ACCESS_STRIDED, &place) = length == 0 ? -1 : partial->index;
#else
  const number result = result_of(partial, start);
  store_outputs(&result, operands, &place, 1);
#endif
}

#if SHORT_LENGTH

KERNEL run(GRID, int64 columns, int64 line_count FORMULA_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const Operand operands[] = {FORMULA_OPERANDS};
  const int64 first = GROUP * (LINES * THREADS) + THREAD;
  if (first >= line_count) return;
  Line lines[LINES];
  Partial partials[LINES];
  UNROLLED for (int own = 0; own < LINES; own++) {
    find_line(lines + own, first + (first + own * THREADS < line_count ? own * THREADS : 0), SHORT_LENGTH, columns, 0);
    lines[own].low = 0;
    lines[own].high = SHORT_LENGTH;
    clear(partials + own);
  }
  UNROLLED_ON_GPU for (int row = 0; row < SHORT_LENGTH; row += DEPTH) take_turn(partials, operands, lines, row, 1, true);
  UNROLLED for (int own = 0; own < LINES; own++) {
    if (first + own * THREADS < line_count) store_partial(partials + own, operands, lines + own, SHORT_LENGTH, 0);
  }
}

#else

INLINE void take_part(Partial* partial, const Operand* operands, Line* line, int64 length, int64 line_count, int part_length, bool is_last, int lane, int lanes) {
  // The last few elements of the call fill no pack.
  const int64 in_packs = MIN(length, ((line_count * length) & -FORMULA_WIDTH) - line->flat);
  line->skew = FORMULA_WRAPS ? (int)line->flat & (FORMULA_WIDTH - 1) : 0;
  line->low = line->origin == 0 ? 0 : -line->skew;
  line->high = (int)MIN(in_packs - line->origin, part_length - line->skew);
  const int step = lanes * FORMULA_WIDTH;
  // Without the second condition, a line that has no rows in packs would still load one.
  for (int turn = -line->skew; turn + lane * FORMULA_WIDTH < line->high && line->low < line->high; turn += DEPTH * step) {
    const bool holds_first = (FORMULA_WRAPS || FINDS_INDEX) && turn <= 0 && line->origin == 0;
    if (holds_first || turn + DEPTH * step > line->high) {
      take_turn(partial, operands, line, turn + lane * FORMULA_WIDTH, step, true);
    } else {
      take_turn(partial, operands, line, turn + lane * FORMULA_WIDTH, step, false);
    }
  }
  if (FORMULA_WIDTH > 1 && is_last && lane == 0) {
    line->origin = MAX(in_packs, 0);
    line->low = 0;
    line->high = (int)(length - line->origin);
    for (int row = 0; row < line->high; row++) {
      number inputs[1][INPUT_VALUES];
      load_rows(inputs[0], operands, line, row, true, 1);
      take_packs(partial, inputs, line, row, 1, true, 1, 1);
    }
  }
}

// Neighbouring threads write neighbouring results, so that they fill whole sectors of memory.
#define PART_RESULT(part) part_results[side_by_side ? (part) * line_count + index : index * parts + (part)]

// Where lines lie `side_by_side` in memory, neighbouring threads take neighbouring lines.
KERNEL run(GRID, int64 columns, int64 line_count, int64 length, int second_pass, int side_by_side, int lanes, int slots,
           int pack_lanes, int parts, int part_length, GLOBAL Partial* part_results, real start FORMULA_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED Partial* const tree = (SHARED Partial*)memory;
  const Operand operands[] = {FORMULA_OPERANDS};
  const bits32 closest = side_by_side ? slots : lanes;
  const int lane = side_by_side ? THREAD / closest : THREAD % closest;
  const int slot = side_by_side ? THREAD % closest : THREAD / closest;
  // Only calls with few lines have parts.
  const bool has_parts = parts > 1 && !second_pass;
  const int part = has_parts ? (bits32)GROUP / CEIL_DIV((bits32)line_count, (bits32)slots) : 0;
  const int64 first_line = (has_parts ? (bits32)GROUP % CEIL_DIV((bits32)line_count, (bits32)slots) : GROUP) * slots;
  const int64 index = first_line + slot;
  const bool works = lane < lanes && slot < slots && index < line_count;

  Line line;
  find_line(&line, FORMULA_RANK > 1 ? index : 0, length, columns, (int64)part * part_length);
  Partial partial, other;
  clear(&partial);
#if ACROSS
  // The very last pack would reach past the inputs, so the lines near it take their last element singly.
  const bool holds_end = FORMULA_WRAPS && part == parts - 1 && first_line + slots + FORMULA_WIDTH > line_count;
  const int part_columns = (int)MIN(length - holds_end - line.origin, part_length);
  if (!second_pass) take_across(tree, operands, first_line, line_count, line.origin, part_columns, pack_lanes, slots);
  SYNCHRONIZE();
#endif
  if (works && second_pass) {
    for (int next = lane; next < parts; next += lanes) {
      COPY_PARTIAL(other, PART_RESULT(next));
      merge(&partial, &other);
    }
  } else if (works) {
#if ACROSS
    if (holds_end && lane == 0) take_columns(&partial, operands, index, line_count, length - 1, 1, 1, false, 1, 1);
    for (int next = lane; next < pack_lanes; next += lanes) {
      COPY_PARTIAL(other, tree[next * slots + slot]);
      merge(&partial, &other);
    }
#else
    take_part(&partial, operands, &line, length, line_count, part_length, part == parts - 1, lane, lanes);
#endif
  }

  // On a CPU, the barrier below, which may be skipped, would without this one double PoCL's compile time.
  if (ACROSS || !ON_GPU) SYNCHRONIZE();
  // Each round folds the upper half of the lanes that are left onto the lower.
  for (int left = lanes; left > 1; left = (left + 1) / 2) {
    const int kept = (left + 1) / 2;
    if (lane >= kept && lane < left) COPY_PARTIAL(tree[THREAD], partial);
    SYNCHRONIZE();
    if (works && lane + kept < left) {
      COPY_PARTIAL(other, tree[THREAD + kept * (side_by_side ? slots : 1)]);
      merge(&partial, &other);
    }
  }
  if (!works || lane != 0) return;
  if (has_parts) {
    COPY_PARTIAL(PART_RESULT(part), partial);
  } else {
    store_partial(&partial, operands, &line, length, start);
  }
}

#endif
