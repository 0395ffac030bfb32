/** What the classes of the public API are made of. */
@NullMarked
package dev.jetblast.internal.api;

import org.jspecify.annotations.NullMarked;
