// The epilogue of every GEMM kernel, which turns a sum into an element of c: alpha and beta, then a
// formula of that product. If the formula has a bias, that is its second input.

#define HAS_BIAS (BIAS != BIAS_NONE)
#define FUSED (!FORMULA_IS_IDENTITY)

#if FUSED
#include "formula/formula.h"
#endif

typedef struct {
  number alpha, beta;
#if FUSED
  int64 item, last_row, last_column;
  GLOBAL const RESULT_TYPE* bias;
  int64 bias_stride;
  Operand operands[FORMULA_INPUTS];
#endif
} Epilogue;

#if HAS_BIAS
#define EPILOGUE_PARAMETERS , VIEW(const RESULT_TYPE, bias) FORMULA_PARAMETERS
#define EPILOGUE_OF(alpha, beta, item, m, n) \
  {alpha, beta, item, (m) - 1, (n) - 1, ITEM(bias, item), bias_row_stride, {FORMULA_OPERANDS}}
#elif FUSED
#define EPILOGUE_PARAMETERS FORMULA_PARAMETERS
#define EPILOGUE_OF(alpha, beta, item, m, n) {alpha, beta, item, (m) - 1, (n) - 1, 0, 0, {FORMULA_OPERANDS}}
#else
#define EPILOGUE_PARAMETERS
#define EPILOGUE_OF(alpha, beta, item, m, n) {alpha, beta}
#endif

// Past the edge of c these two read the last values again, for sums that are never stored.
INLINE number bias_at(const Epilogue* epilogue, int64 row, int64 column) {
#if HAS_BIAS
  const int64 index = BIAS == BIAS_BY_ROW ? MIN(row, epilogue->last_row) : MIN(column, epilogue->last_column);
  return RESULT_WIDEN(epilogue->bias[index * epilogue->bias_stride]);
#else
  return ZERO;
#endif
}

INLINE number apply_formula(const Epilogue* epilogue, number product, number bias, int64 row, int64 column) {
#if FUSED
  const Place place = {0, MIN(row, epilogue->last_row), MIN(column, epilogue->last_column), epilogue->item};
  number inputs[INPUT_VALUES], result;
  inputs[0] = product;
#if HAS_BIAS
  inputs[1] = bias;
#endif
  load_inputs(inputs, epilogue->operands, &place, 1);
  evaluate(&result, inputs, 1);
  return result;
#else
  return product;
#endif
}

INLINE number apply_epilogue(const Epilogue* epilogue, number sum, number old, int64 row, int64 column) {
  const number product = blend(epilogue->alpha, sum, epilogue->beta, old);
  return apply_formula(epilogue, product, bias_at(epilogue, row, column), row, column);
}

// Applies the epilogue to an element in place, reading it only if beta is not zero.
INLINE void store_result(GLOBAL RESULT_TYPE* to, const Epilogue* epilogue, number sum, int64 row, int64 column) {
  *to = RESULT_NARROW(apply_epilogue(epilogue, sum, is_zero(epilogue->beta) ? ZERO : RESULT_WIDEN(*to), row, column));
}
