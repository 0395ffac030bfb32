/** The host as a device. It hands each operation to the package of its subject. */
@NullMarked
package dev.jetblast.internal.cpu;

import org.jspecify.annotations.NullMarked;
