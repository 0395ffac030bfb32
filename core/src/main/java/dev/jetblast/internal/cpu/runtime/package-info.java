/** What every operation on the host needs: its call, its threads, its memory and its scratch. */
@NullMarked
package dev.jetblast.internal.cpu.runtime;

import org.jspecify.annotations.NullMarked;
