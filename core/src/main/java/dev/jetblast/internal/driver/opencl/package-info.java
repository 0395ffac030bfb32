/** OpenCL 1.2. */
@NullMarked
package dev.jetblast.internal.driver.opencl;

import org.jspecify.annotations.NullMarked;
