// Householder reflectors in LAPACK's convention, of columns that are scaled as Reflection.java says.

// The adjoint of 1 - tau v adjoint(v) takes a column to beta times its first unit vector. The head of v
// is 1, and its tail is that of the column times the factor.
typedef struct {
  number tau, factor;
  real beta;
} Reflector;

INLINE number times(number a, number b) { return multiply_add(a, b, ZERO); }

INLINE void set_reflector(Reflector* reflector, number head, real tail_squares) {
  const real alpha = real_of(head), imaginary = imaginary_of(head);
  const real rest = MAD(imaginary, imaginary, tail_squares);
  const bool negligible = rest < (real)NEGLIGIBLE_SQUARES && alpha == alpha;
  const real norm = sqrt(MAD(alpha, alpha, rest));
  const real beta = alpha < 0 ? norm : -norm;
  const real gap = alpha - beta;
  const real divisor = IS_COMPLEX ? MAD(gap, gap, imaginary * imaginary) : gap;
  reflector->beta = negligible ? alpha : beta;
  reflector->tau = negligible ? ZERO : make_number(-gap / beta, -imaginary / beta);
  reflector->factor = negligible ? ZERO : make_number((IS_COMPLEX ? gap : 1) / divisor, -imaginary / divisor);
}

// adjoint(v) y, from the head of y and the dot product of the column's tail with that of y.
INLINE number dot_with(const Reflector* reflector, number head, number tail_dot) {
  return multiply_add(conjugate_if(1, reflector->factor), tail_dot, head);
}

// The multiple of v that the reflector's adjoint takes from y.
INLINE number multiple_for(const Reflector* reflector, number head, number tail_dot) {
  return times(conjugate_if(1, reflector->tau), dot_with(reflector, head, tail_dot));
}
