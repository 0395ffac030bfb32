package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.capi.call.Views;

/** A call's computation, on whichever queue has its operands. */
interface Work {
  void run(Blas blas, Views views);
}
