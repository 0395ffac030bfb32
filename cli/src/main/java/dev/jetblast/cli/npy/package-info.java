/** NumPy's array files. */
@NullMarked
package dev.jetblast.cli.npy;

import org.jspecify.annotations.NullMarked;
