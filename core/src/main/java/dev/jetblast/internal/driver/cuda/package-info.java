/** The CUDA driver API and NVRTC. */
@NullMarked
package dev.jetblast.internal.driver.cuda;

import org.jspecify.annotations.NullMarked;
