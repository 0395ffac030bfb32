/** The builder of vector code, and the instructions that it hands to a back end. */
@NullMarked
package dev.jetblast.internal.cpu.code;

import org.jspecify.annotations.NullMarked;
