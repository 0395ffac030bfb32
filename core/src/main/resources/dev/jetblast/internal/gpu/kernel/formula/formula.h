// A formula in a kernel. FormulaText.java writes the macros that begin with FORMULA_: the kernel's
// PARAMETERS for it, the initialiser of its OPERANDS, and the bodies of the functions below.
//
// The values of an input or a result are FORMULA_WIDTH adjacent numbers of an array. A real value has
// the imaginary part 0 there.

#include "formula/access.h"
#include "formula/functions.h"

#define INPUT_VALUES (MAX(FORMULA_INPUTS, 1) * FORMULA_WIDTH)
#define RESULT_VALUES (FORMULA_RESULTS * FORMULA_WIDTH)

INLINE void load_inputs(number* inputs, const Operand* operands, const Place* places, int width) { FORMULA_LOADS }

INLINE void evaluate(number* all_results, const number* all_inputs, int width) {
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
    if (index >= width) continue;
    const number* const inputs = all_inputs + index;
    number* const results = all_results + index;
    FORMULA_STEPS
  }
}

INLINE void store_outputs(const number* results, const Operand* operands, const Place* place, int width) { FORMULA_STORES }
