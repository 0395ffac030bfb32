/** The families that evaluate and reduce formulas, and how any kernel gets a formula. */
@NullMarked
package dev.jetblast.internal.gpu.kernel.formula;

import org.jspecify.annotations.NullMarked;
