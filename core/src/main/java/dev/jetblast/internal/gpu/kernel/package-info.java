/**
 * The kernel families, in a package for each subject, and here what they share. Their sources are
 * the resources of the same packages. Both use these terms:
 *
 * <ul>
 *   <li><b>group</b>: a thread block in CUDA, a work-group in OpenCL. Its shared memory is OpenCL's
 *       local memory.
 *   <li><b>compute unit</b>: a streaming multiprocessor.
 *   <li><b>lanes</b>: the threads that work together on one row, column or item.
 *   <li><b>item</b>: one matrix or vector of a batch.
 *   <li><b>line</b>: a column of a column-major matrix, or a row of a row-major one. The distance
 *       between lines is the leading dimension, {@code ld}, or in shared memory the pitch.
 *   <li><b>pack</b>: up to 16 bytes of a line, which one instruction loads. Its <b>width</b> is in
 *       elements.
 *   <li><b>depth</b>: in a product, the dimension k; an input is <b>K-major</b> if its lines run
 *       along k. In other kernels, the loads that a thread has in flight.
 *   <li><b>stage</b>: to copy into shared memory.
 * </ul>
 */
@NullMarked
package dev.jetblast.internal.gpu.kernel;

import org.jspecify.annotations.NullMarked;
