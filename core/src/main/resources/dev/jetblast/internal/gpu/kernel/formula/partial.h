// The partial result of a reduction: how it takes values, merges with another, and becomes the result.

// For a sum, the real and imaginary parts. For a norm, the sums of medium, large and small squares. For
// an extreme or a search, the greatest key so far.
typedef struct {
  real sums[SUMS];
#if FINDS_INDEX
  int64 index;
#endif
} Partial;

#if FINDS_INDEX
#define COPY_PARTIAL(to, from) (to).sums[0] = (from).sums[0], (to).index = (from).index
#else
#define COPY_PARTIAL(to, from) UNROLLED for (int sum = 0; sum < SUMS; sum++) (to).sums[sum] = (from).sums[sum]
#endif

#define ENDLESS ((real)AS_FLOAT(0x7f800000))

// A norm sums the squares of large, medium and small elements separately, each scaled by a power of two
// so that 2^40 of them can neither overflow nor underflow (Blue's algorithm). Beside an element that
// is ORDINARY or larger, the square of a small one is negligible.
#if IS_DOUBLE
#define LARGE 0x1p480
#define SHRINK 0x1p-544
#define ORDINARY 0x1p-450
#define SMALL 0x1p-500
#define GROW 0x1p600
#else
#define LARGE 0x1p40f
#define SHRINK 0x1p-88f
#define ORDINARY 0x1p-30f
#define SMALL 0x1p-50f
#define GROW 0x1p90f
#endif

INLINE void clear(Partial* partial) {
  UNROLLED for (int sum = 0; sum < SUMS; sum++) partial->sums[sum] = FINDS_INDEX || FINDS_EXTREME ? -ENDLESS : 0;
#if FINDS_INDEX
  partial->index = 0;
#endif
}

INLINE real key_of(number x) {
  const real key = KIND == KIND_LARGEST_ABSOLUTE || KIND == KIND_SMALLEST_ABSOLUTE ? abs1(x) : real_of(x);
  return NEGATES ? -key : key;
}

// The reference BLAS starts a search from the first element, and nothing compares greater than a NaN.
INLINE void take_first(Partial* partial, number first) {
  if (FINDS_INDEX && key_of(first) != key_of(first)) partial->sums[0] = ENDLESS;
}

INLINE real greater_or_nan(real a, real b) { return b > a || b != b ? b : a; }

#if KIND == KIND_NORM
INLINE void add_square(Partial* partial, real value) {
  const real size = fabs(value);
  if (size > LARGE) {
    partial->sums[1] = MAD(size * SHRINK, size * SHRINK, partial->sums[1]);
  } else if (size < SMALL) {
    partial->sums[2] = MAD(size * GROW, size * GROW, partial->sums[2]);
  } else {
    partial->sums[0] = MAD(size, size, partial->sums[0]);
  }
}

// Sums a few squares as they are, and again one by one if they turn out to need a scale.
#define SQUARES_AT_A_TIME 8
INLINE void add_squares(Partial* partial, const number* values, const bool* valid, int count) {
  real squares = 0, largest = 0;
  UNROLLED for (int index = 0; index < SQUARES_AT_A_TIME; index++) {
    if (index >= count) continue;
    const number x = valid[index] ? values[index] : ZERO;
    squares = MAD(real_of(x), real_of(x), squares);
    largest = fmax(largest, fabs(real_of(x)));
    if (IS_COMPLEX) squares = MAD(imaginary_of(x), imaginary_of(x), squares), largest = fmax(largest, fabs(imaginary_of(x)));
  }
  if (largest <= LARGE && (largest >= ORDINARY || largest == 0)) {
    partial->sums[0] += squares;
    return;
  }
  UNROLLED for (int index = 0; index < SQUARES_AT_A_TIME; index++) {
    if (index < count && valid[index]) add_square(partial, real_of(values[index]));
    if (index < count && valid[index] && IS_COMPLEX) add_square(partial, imaginary_of(values[index]));
  }
}
#endif

// Takes `count` values, of which those that are not `valid` are passed over. A dot product has its
// second factors in `others`. A search gets the place among the values of a new greatest key, or -1; so
// a thread that takes its elements in ascending order keeps the first of equals.
#define MOST_VALUES (DEPTH * FORMULA_WIDTH)
INLINE int take(Partial* partial, const number* values, const number* others, const bool* valid, int count) {
  int found = -1;
#if KIND == KIND_NORM
  UNROLLED for (int first = 0; first < MOST_VALUES; first += SQUARES_AT_A_TIME) {
    if (first < count) add_squares(partial, values + first, valid + first, count - first);
  }
#else
  UNROLLED for (int index = 0; index < MOST_VALUES; index++) {
    if (index >= count) continue;
    const number x = valid[index] ? values[index] : ZERO;
    if (KIND == KIND_DOT) {
      const number sum = multiply_add(x, valid[index] ? others[index] : ZERO, make_number(partial->sums[0], partial->sums[SUMS - 1]));
      partial->sums[SUMS - 1] = imaginary_of(sum);
      partial->sums[0] = real_of(sum);
    } else if (KIND == KIND_ABSOLUTE_SUM) {
      partial->sums[0] += abs1(x);
    } else if (KIND == KIND_SUM) {
      partial->sums[0] += IS_COMPLEX ? real_of(x) + imaginary_of(x) : real_of(x);
    } else if (FINDS_EXTREME) {
      partial->sums[0] = greater_or_nan(partial->sums[0], valid[index] ? key_of(values[index]) : -ENDLESS);
    } else if (valid[index] && key_of(values[index]) > partial->sums[0]) {
      partial->sums[0] = key_of(values[index]);
      found = index;
    }
  }
#endif
  return found;
}

INLINE void merge(Partial* partial, const Partial* other) {
#if FINDS_INDEX
  if (other->sums[0] > partial->sums[0] || (other->sums[0] == partial->sums[0] && other->index < partial->index)) {
    COPY_PARTIAL(*partial, *other);
  }
#else
  UNROLLED for (int sum = 0; sum < SUMS; sum++) {
    partial->sums[sum] = FINDS_EXTREME ? greater_or_nan(partial->sums[sum], other->sums[sum]) : partial->sums[sum] + other->sums[sum];
  }
#endif
}

INLINE number result_of(const Partial* partial, real start) {
  const real first = partial->sums[0];
#if KIND == KIND_NORM
  const real large = partial->sums[1], small = partial->sums[2];
  const real squares = large > 0 ? large + first * SHRINK * SHRINK : first == 0 ? small : first + small * (1 / GROW) * (1 / GROW);
  return make_number(sqrt(squares) * (large > 0 ? 1 / SHRINK : first == 0 ? 1 / GROW : 1), 0);
#else
  return make_number(!FINDS_EXTREME ? first + start : NEGATES ? -first : first, SUMS > 1 ? partial->sums[SUMS - 1] : 0);
#endif
}
