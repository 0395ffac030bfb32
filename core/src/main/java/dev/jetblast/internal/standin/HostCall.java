package dev.jetblast.internal.standin;

import dev.jetblast.Blas;
import dev.jetblast.ElementType;
import java.util.List;

/** A call of BLAS whose arguments have been checked. It can run in place, or on copies. */
public interface HostCall {
  ElementType type();

  /** The arrays to copy if it does not run in place. */
  List<HostOperand> operands();

  /** Runs it on {@code cpu}, in the caller's own memory. */
  void runInPlace();

  /** Runs it on copies of the {@link #operands}, which come in their order. */
  void runOn(Blas blas, List<Location> copies);
}
