/**
 * Tuning, the kernel cache and the self-test. Start at {@link dev.jetblast.tuning.Tuner}. Nothing
 * here is needed to use the library, which loads profiles and cached kernels by itself.
 */
@NullMarked
package dev.jetblast.tuning;

import org.jspecify.annotations.NullMarked;
