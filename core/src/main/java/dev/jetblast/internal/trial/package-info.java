/**
 * The description of each routine: its operands, its call, its reference and error bound, and its
 * cost. The self-test, the tuner, the benchmark and the conformance suite each run a description as
 * a {@link dev.jetblast.internal.trial.Trial}, on {@link dev.jetblast.internal.trial.Inputs} of
 * their own. The references use nothing of the library that they judge.
 */
@NullMarked
package dev.jetblast.internal.trial;

import org.jspecify.annotations.NullMarked;
