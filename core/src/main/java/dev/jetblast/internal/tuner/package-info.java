/** The search for faster configurations, and the worker processes that try them. */
@NullMarked
package dev.jetblast.internal.tuner;

import org.jspecify.annotations.NullMarked;
