/** What Jetblast keeps in the user's folders: compiled kernels and tuning profiles. */
@NullMarked
package dev.jetblast.internal.store;

import org.jspecify.annotations.NullMarked;
