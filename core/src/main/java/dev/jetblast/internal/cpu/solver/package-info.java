/** Triangles, factorizations and decompositions on the host. */
@NullMarked
package dev.jetblast.internal.cpu.solver;

import org.jspecify.annotations.NullMarked;
