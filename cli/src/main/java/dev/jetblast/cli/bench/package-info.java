/** Times Jetblast through its public API beside the other libraries that are installed. */
@NullMarked
package dev.jetblast.cli.bench;

import org.jspecify.annotations.NullMarked;
