/** CLBlast's C API, on the caller's OpenCL buffers and queue. */
@NullMarked
package dev.jetblast.capi.clblast;

import org.jspecify.annotations.NullMarked;
