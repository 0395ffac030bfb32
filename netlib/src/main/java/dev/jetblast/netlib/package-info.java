/** Jetblast behind the interfaces of dev.ludovic.netlib, which Spark ML and Breeze call. */
@NullMarked
package dev.jetblast.netlib;

import org.jspecify.annotations.NullMarked;
