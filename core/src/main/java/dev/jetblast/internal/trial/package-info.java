/**
 * A call of each routine with its exact result, for the self-test to check and the tuner to time.
 */
@NullMarked
package dev.jetblast.internal.trial;

import org.jspecify.annotations.NullMarked;
