/**
 * The methods for small matrices, each written once against a {@link
 * dev.jetblast.internal.decomposition.Writer}. The CPU turns them into vector code with an item in
 * each lane, and a GPU into the body of a kernel.
 */
@NullMarked
package dev.jetblast.internal.decomposition;

import org.jspecify.annotations.NullMarked;
