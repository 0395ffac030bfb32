package dev.jetblast.internal.standin.lapack;

import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.solver.Decompositions;

/**
 * The Q of a QR factorization, as LAPACK stores it.
 *
 * @param factors a column for each reflector, which lies below the diagonal
 */
record Reflectors(HostMatrix factors, HostMatrix tau) {
  /** Factors a in place. */
  static Reflectors of(Staging staging, HostMatrix a, HostMatrix tau) {
    Decompositions.geqrf(staging.executor, staging.updating(a), staging.writing(tau));
    staging.finish();
    return new Reflectors(a.firstColumns(a.shortSide()), tau);
  }

  static Reflectors of(Staging staging, HostMatrix a) {
    return of(staging, a, staging.scratch(a.precision(), a.shortSide(), 1));
  }

  /** Replaces q, whose first columns are the factors, by as many columns of Q as it has. */
  void expand(Staging staging, HostMatrix q) {
    if (factors.isEmpty()) {
      q.setIdentity();
      return;
    }
    View target = staging.updating(q);
    View source =
        factors.columns() == q.columns() ? target : staging.reading(staging.copyOf(factors));
    Decompositions.orgqr(staging.executor, source, staging.reading(tau), target);
    staging.finish();
  }

  /** Multiplies c by Q or its adjoint. */
  void apply(Staging staging, boolean onLeft, boolean adjoint, HostMatrix c) {
    if (factors.isEmpty() || c.isEmpty()) {
      return;
    }
    View vectors = staging.reading(factors);
    View scalars = staging.reading(tau);
    View target = staging.updating(c);
    if (adjoint) {
      // Transposing the product leaves the conjugate of Q, on the other side.
      Decompositions.ormqr(
          staging.executor,
          !onLeft,
          vectors.conjugated(),
          scalars.conjugated(),
          target.transposed());
    } else {
      Decompositions.ormqr(staging.executor, onLeft, vectors, scalars, target);
    }
    staging.finish();
  }
}
